//! The system's PC/SC library, loaded when it is first needed so that building needs none.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use crate::{Buffer, Error, Result};

#[cfg(windows)]
mod system {
    pub type Dword = u32;
    pub type Long = i32;
    pub type Handle = usize;
    pub const FILE: &str = "winscard.dll";
    pub const SUFFIX: &str = "A";
    pub const TO_START: &str = "connect a reader, which starts it";
}

#[cfg(target_os = "macos")]
mod system {
    pub type Dword = u32;
    pub type Long = i32;
    pub type Handle = i32;
    pub const FILE: &str = "/System/Library/Frameworks/PCSC.framework/PCSC";
    pub const SUFFIX: &str = "";
    pub const TO_START: &str = "connect a reader";
}

#[cfg(not(any(windows, target_os = "macos")))]
mod system {
    pub type Dword = std::ffi::c_ulong;
    pub type Long = std::ffi::c_long;
    pub type Handle = std::ffi::c_long;
    pub const FILE: &str = "libpcsclite.so.1";
    pub const SUFFIX: &str = "";
    pub const TO_START: &str = "install and start it (on Debian: pcscd)";
}

use system::{Dword, Handle, Long};

const SCOPE_SYSTEM: Dword = 2;
const SHARE_EXCLUSIVE: Dword = 1;
const SHARE_SHARED: Dword = 2;
const PROTOCOL_T0: Dword = 1;
const PROTOCOL_T1: Dword = 2;
const LEAVE_CARD: Dword = 0;
const RESET_CARD: Dword = 1;
const NO_READERS: u32 = 0x8010_002e;

/// Room for the longest extended reply, and for every reader's name.
const ROOM: usize = 65538;

#[repr(C)]
struct IoRequest {
    protocol: Dword,
    length: Dword,
}

type Out<T> = *mut T;
type Text = *const c_char;
type Establish = unsafe extern "system" fn(Dword, *const u8, *const u8, Out<Handle>) -> Long;
type Release = unsafe extern "system" fn(Handle) -> Long;
type List = unsafe extern "system" fn(Handle, Text, Out<u8>, Out<Dword>) -> Long;
type Connect =
    unsafe extern "system" fn(Handle, Text, Dword, Dword, Out<Handle>, Out<Dword>) -> Long;
type Disconnect = unsafe extern "system" fn(Handle, Dword) -> Long;
#[rustfmt::skip]
type Describe = unsafe extern "system" fn(
    Handle, Out<u8>, Out<Dword>, Out<Dword>, Out<Dword>, Out<u8>, Out<Dword>,
) -> Long;
#[rustfmt::skip]
type Transmit = unsafe extern "system" fn(
    Handle, *const IoRequest, *const u8, Dword, Out<IoRequest>, Out<u8>, Out<Dword>,
) -> Long;

/// The library's functions, and a context in it.
pub struct Context {
    handle: Handle,
    release: Release,
    list: List,
    connect: Connect,
    disconnect: Disconnect,
    describe: Describe,
    transmit: Transmit,
    _library: libloading::Library,
}

/// A connection. It goes back to [`Context::disconnect`].
pub struct Card {
    handle: Handle,
    protocol: Dword,
    is_exclusive: bool,
}

impl Card {
    pub fn is_t0(&self) -> bool {
        self.protocol == PROTOCOL_T0
    }
}

#[cfg(not(windows))]
fn load() -> Result<libloading::Library, libloading::Error> {
    // SAFETY: this is the system's PC/SC library, whose initialisers have no conditions.
    unsafe { libloading::Library::new(system::FILE) }
}

/// Left to itself, Windows would prefer a file of that name beside the program, and give it the PIN.
#[cfg(windows)]
fn load() -> Result<libloading::Library, libloading::Error> {
    use libloading::os::windows::{LOAD_LIBRARY_SEARCH_SYSTEM32, Library};

    // SAFETY: this is the system's PC/SC library, whose initialisers have no conditions.
    unsafe { Library::load_with_flags(system::FILE, LOAD_LIBRARY_SEARCH_SYSTEM32) }.map(Into::into)
}

/// # Safety
///
/// `T` is the function's type, and is not called once the library is dropped.
unsafe fn function<T: Copy>(library: &libloading::Library, name: &str, suffix: &str) -> Result<T> {
    // SAFETY: the caller's promise.
    let symbol = unsafe { library.get::<T>(format!("SCard{name}{suffix}").as_bytes()) };
    Ok(*symbol.map_err(|cause| Error::Platform(format!("PC/SC is incomplete: {cause}")))?)
}

impl Context {
    pub fn establish() -> Result<Self> {
        let library = load().map_err(|_| {
            Error::Platform(format!(
                "cannot load {}; install PC/SC (on Debian: pcscd libpcsclite1), or use the simulator",
                system::FILE
            ))
        })?;
        let mut handle = 0;
        // SAFETY: the types are those of winscard.h, and the context keeps the library.
        unsafe {
            let establish: Establish = function(&library, "EstablishContext", "")?;
            check(establish(SCOPE_SYSTEM, null(), null(), &mut handle))?;
            Ok(Self {
                handle,
                release: function(&library, "ReleaseContext", "")?,
                list: function(&library, "ListReaders", system::SUFFIX)?,
                connect: function(&library, "Connect", system::SUFFIX)?,
                disconnect: function(&library, "Disconnect", "")?,
                describe: function(&library, "Status", system::SUFFIX)?,
                transmit: function(&library, "Transmit", "")?,
                _library: library,
            })
        }
    }

    /// The readers' names, each ended by a zero.
    pub fn reader_names(&self) -> Result<Vec<u8>> {
        let (mut names, mut len) = (vec![0; ROOM], ROOM as Dword);
        // SAFETY: `len` is the buffer's length.
        let code = unsafe { (self.list)(self.handle, null(), names.as_mut_ptr(), &mut len) };
        if code as u32 == NO_READERS {
            return Ok(Vec::new());
        }
        names.truncate(len as usize);
        check(code).map(|()| names)
    }

    pub fn connect(&self, reader: &CStr, is_exclusive: bool) -> Result<Card> {
        let share = if is_exclusive { SHARE_EXCLUSIVE } else { SHARE_SHARED };
        let (mut handle, mut protocol, either) = (0, 0, PROTOCOL_T0 | PROTOCOL_T1);
        // SAFETY: the name ends in a zero, and the outputs are live.
        check(unsafe {
            (self.connect)(self.handle, reader.as_ptr(), share, either, &mut handle, &mut protocol)
        })?;
        Ok(Card { handle, protocol, is_exclusive })
    }

    /// Ends a connection. An exclusive one also resets the card, so that it does not stay unlocked
    /// for the next program.
    pub fn disconnect(&self, card: Card) {
        let disposition = if card.is_exclusive { RESET_CARD } else { LEAVE_CARD };
        // SAFETY: the handle is used no more. If this fails, the card has gone.
        unsafe { (self.disconnect)(card.handle, disposition) };
    }

    pub fn atr(&self, card: &Card) -> Result<Vec<u8>> {
        let (mut name, mut atr) = ([0; 1024], [0; 64]);
        let (mut name_len, mut len) = (name.len() as Dword, atr.len() as Dword);
        let (mut state, mut protocol) = (0, 0);
        // SAFETY: each length is its buffer's.
        check(unsafe {
            let (name, atr) = (name.as_mut_ptr(), atr.as_mut_ptr());
            (self.describe)(
                card.handle,
                name,
                &mut name_len,
                &mut state,
                &mut protocol,
                atr,
                &mut len,
            )
        })?;
        Ok(atr.into_iter().take(len as usize).collect())
    }

    pub fn transmit(&self, card: &Card, apdu: &[u8]) -> Result<Buffer> {
        let request =
            IoRequest { protocol: card.protocol, length: size_of::<IoRequest>() as Dword };
        let (mut reply, mut len) = (Buffer::new(vec![0; ROOM]), ROOM as Dword);
        // SAFETY: each length is its buffer's, and the reply's header is optional.
        check(unsafe {
            let (sent, out) = (apdu.len() as Dword, reply.as_mut_ptr());
            (self.transmit)(card.handle, &request, apdu.as_ptr(), sent, null_mut(), out, &mut len)
        })?;
        reply.truncate(len as usize);
        Ok(reply)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the handle is used no more, and the library is dropped after this.
        unsafe { (self.release)(self.handle) };
    }
}

/// The codes are those of pcsclite.h and winerror.h.
fn check(code: Long) -> Result<()> {
    let cause = match code as u32 {
        0 => return Ok(()),
        0x8010_0009 | 0x8010_000c | 0x8010_0017 | 0x8010_0069 => return Err(Error::NoCard),
        0x8010_0013 | 0x8010_0016 | 0x8010_002f | 0x8010_0066..=0x8010_0068 => {
            return Err(Error::Interrupted);
        }
        0x8010_000b => "another program is using the card; close it".into(),
        0x8010_001d | 0x8010_001e => {
            format!("the PC/SC service is not running; {}, or use the simulator", system::TO_START)
        }
        0x8010_006a => "the system's policy denies this user access to PC/SC".into(),
        other => format!("PC/SC failed with code {other:#010x}"),
    };
    Err(Error::Platform(cause))
}
