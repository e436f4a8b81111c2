//! On a host, a text for the last failure that says more than its status does.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;

use crate::status::Status;

const CAPACITY: usize = 256;

// Neither has a destructor, which would keep the shared library from being unloaded.
thread_local! {
    static NOTED: Cell<Status> = const { Cell::new(Status::Ok) };
    static TEXT: Cell<[u8; CAPACITY]> = const { Cell::new([0; _]) };
}

/// Keeps the cause, in case the call ends with this status.
pub fn note(status: Status, cause: impl Display) -> Status {
    let cause = cause.to_string();
    let cause = ovalis_keys::text::printable(&cause);
    let (mut text, len) = ([0; CAPACITY], cause.floor_char_boundary(CAPACITY - 1));
    text[..len].copy_from_slice(&cause.as_bytes()[..len]);
    TEXT.set(text);
    NOTED.set(status);
    status
}

/// Drops the cause that was noted, in a call where it may be that of another failure than the first.
pub fn forget() {
    NOTED.set(Status::Ok);
}

/// Ends a call, and makes the text match its status: the cause that was noted, or else the status's
/// own text.
pub fn settle(status: Status) {
    match status {
        Status::Ok => TEXT.set([0; _]),
        _ if NOTED.get() == status => {}
        _ => _ = note(status, Status::text(status as i32).to_string_lossy()),
    }
    NOTED.set(Status::Ok);
}

impl From<ovalis::Error> for Status {
    fn from(error: ovalis::Error) -> Self {
        note(Self::of(error), error)
    }
}

/// Why this thread's last call that returns a status failed, or "" if it did not. It is one line
/// of UTF-8 that holds no secret, and lasts until the next such call. Hosts only.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_last_error_text() -> *const c_char {
    TEXT.with(|text| text.as_ptr().cast_const().cast())
}
