//! Who may open a file on Windows. Its access list (DACL) does what a mode does on Unix.
//!
//! A new file inherits entries from its folder, unless its own list is *protected*. The standard
//! library cannot give a file a list as it creates it, and to set one afterwards is too late for
//! whoever has opened the file by then.

#![allow(unsafe_code, reason = "these are calls into Windows")]

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{
    ERROR_FILE_NOT_FOUND, ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_SUCCESS,
    GENERIC_WRITE, HANDLE, INVALID_HANDLE_VALUE, LocalFree,
};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW,
    GetNamedSecurityInfoW, SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetTokenInformation, OBJECT_SECURITY_INFORMATION,
    PROTECTED_DACL_SECURITY_INFORMATION, PSECURITY_DESCRIPTOR, SECURITY_ATTRIBUTES,
    SetFileSecurityW, SetKernelObjectSecurity, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_DELETE, FILE_SHARE_MODE,
    FILE_SHARE_READ, FILE_SHARE_WRITE, FILE_TYPE_DISK, GetFileType, READ_CONTROL, ReOpenFile,
    WRITE_DAC,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::BOOL;

/// As on Unix, a file can be renamed while it is open.
const SHARED: FILE_SHARE_MODE = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
const PROTECTED: OBJECT_SECURITY_INFORMATION =
    DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;

/// A security descriptor that Windows allocated, with a list and nothing else.
pub struct AccessList(PSECURITY_DESCRIPTOR);

impl AccessList {
    /// For a file that only this user may open.
    pub fn private() -> io::Result<Self> {
        Self::for_user("")
    }

    /// The same for a folder, and for each file (OI) and folder (CI) that is then made in it.
    pub fn private_folder() -> io::Result<Self> {
        Self::for_user("OICI")
    }

    /// A protected list (P) whose one entry allows (A) the user everything (FA). It names the user
    /// and not the file's owner, who in an elevated process is the group of administrators.
    fn for_user(inheritance: &str) -> io::Result<Self> {
        let text = wide(format!("D:P(A;{inheritance};FA;;;{})", user_id()?));
        let mut descriptor = null_mut();
        // SAFETY: the text ends in a zero, and the last output is optional.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &mut descriptor,
                null_mut(),
            )
        })?;
        Ok(Self(descriptor))
    }

    /// The list that a file has now, unless there is no such file or its file system keeps no lists.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        let (path, mut descriptor) = (wide(path), null_mut());
        let (what, no_id, no_list) = (DACL_SECURITY_INFORMATION, null_mut(), null_mut());
        // SAFETY: the path ends in a zero, and the pointers to the descriptor's parts are optional.
        let code = unsafe {
            let (path, kind) = (path.as_ptr(), SE_FILE_OBJECT);
            GetNamedSecurityInfoW(path, kind, what, no_id, no_id, no_list, no_list, &mut descriptor)
        };
        match code {
            ERROR_SUCCESS => Ok(Some(Self(descriptor))),
            ERROR_FILE_NOT_FOUND | ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED => Ok(None),
            _ => Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }

    /// A new file to write, which has this list from its first moment.
    pub fn create(&self, path: &Path) -> io::Result<File> {
        let attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: self.0,
            bInheritHandle: 0,
        };
        let (path, flags) = (wide(path), FILE_ATTRIBUTE_NORMAL);
        // SAFETY: the path ends in a zero, the descriptor is live, and the handle is new.
        unsafe {
            let (path, template) = (path.as_ptr(), null_mut());
            owned(CreateFileW(
                path,
                GENERIC_WRITE,
                SHARED,
                &attributes,
                CREATE_NEW,
                flags,
                template,
            ))
        }
        .map(File::from)
    }

    /// Replaces a folder's list. The files that it has already keep theirs.
    pub fn give_to_folder(&self, path: &Path) -> io::Result<()> {
        let path = wide(path);
        // SAFETY: the path ends in a zero, and the descriptor is live.
        check(unsafe { SetFileSecurityW(path.as_ptr(), PROTECTED, self.0) })
    }

    /// Replaces the list of the file behind a stream. A pipe or a console is left as it is.
    pub fn give_to_stream(&self, stream: &impl AsHandle) -> io::Result<()> {
        let stream = stream.as_handle().as_raw_handle();
        // SAFETY: the stream is open, the second handle is new, and the descriptor is live.
        unsafe {
            if GetFileType(stream) != FILE_TYPE_DISK {
                return Ok(());
            }
            // A shell opens the file without the right to change its list.
            let file = owned(ReOpenFile(stream, READ_CONTROL | WRITE_DAC, SHARED, 0))?;
            // This sets the list as it is. Wine's `SetSecurityInfo` would add the folder's entries.
            check(SetKernelObjectSecurity(file.as_raw_handle(), PROTECTED, self.0))
        }
    }
}

impl Drop for AccessList {
    fn drop(&mut self) {
        // SAFETY: both calls that give a descriptor ask for this, and it is used no more.
        unsafe { LocalFree(self.0) };
    }
}

/// The security identifier of the process's user, such as `S-1-5-21-1-2-3-1001`.
fn user_id() -> io::Result<String> {
    // A `TOKEN_USER`, and after it the identifier that it points to, of at most 68 bytes.
    let mut user = [0usize; 32];
    let (mut token, mut len, mut text) = (null_mut(), size_of_val(&user) as u32, null_mut());
    // SAFETY: `len` is the buffer's length, and the buffer is aligned for a `TOKEN_USER`. Each
    // output is read only after its call has succeeded. The text ends in a zero, and is ours to free.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let (token, user) = (owned(token)?, user.as_mut_ptr().cast::<TOKEN_USER>());
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, user.cast(), len, &mut len))?;
        check(ConvertSidToStringSidW((*user).User.Sid, &mut text))?;
        let units = Vec::from_iter((0..).map(|at| *text.add(at)).take_while(|&unit| unit != 0));
        LocalFree(text.cast());
        Ok(String::from_utf16_lossy(&units))
    }
}

/// # Safety
///
/// The handle is invalid, or is open and belongs to nothing else.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(has_succeeded: BOOL) -> io::Result<()> {
    if has_succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
