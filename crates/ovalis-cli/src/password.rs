//! Passwords and PINs: from the first line of a file, or from a prompt. Never from an argument.

use std::io::{self, IsTerminal};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use ovalis_keys::text::printable;
use ovalis_keys::{Buffer, limits};

use crate::input::Input;
use crate::report::warn;

/// The file is read once, and only if a password is needed.
#[derive(Clone)]
pub struct PasswordFile {
    input: Input,
    content: Arc<OnceLock<Buffer>>,
}

impl From<std::ffi::OsString> for PasswordFile {
    fn from(argument: std::ffi::OsString) -> Self {
        Self { input: argument.into(), content: Arc::default() }
    }
}

impl PasswordFile {
    pub fn read(&self) -> Result<Buffer> {
        if let Some(content) = self.content.get() {
            return Ok(first_line(content));
        }
        let content = self.input.read(limits::KEY_FILE)?;
        let line = first_line(self.content.get_or_init(|| content));
        if line.trim_ascii().len() != line.len() {
            warn("the password in the file begins or ends with a space, which counts");
        }
        Ok(line)
    }

    /// The password that OpenSSL would take from the file, if that differs from ours. It is `None`
    /// until the file has been read.
    pub fn as_openssl_reads_it(&self) -> Option<Buffer> {
        let content = self.content.get()?;
        Some(first_line_as_openssl(content)).filter(|theirs| *theirs != first_line(content))
    }
}

/// The first line of a password file, without its line end. A password is any bytes, so the file is
/// decoded only if a byte-order mark declares it to be text.
fn first_line(content: &[u8]) -> Buffer {
    let content = Buffer::new(match encoding_rs::Encoding::for_bom(content) {
        Some((encoding, _)) => encoding.decode(content).0.into_owned().into_bytes(),
        None => content.to_vec(),
    });
    let line = content.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.strip_suffix(b"\r").unwrap_or(line).to_vec().into()
}

/// The first line as OpenSSL reads it: the bytes before the first LF or NUL, including any
/// byte-order mark or CR.
fn first_line_as_openssl(content: &[u8]) -> Buffer {
    content.split(|&byte| matches!(byte, 0 | b'\n')).next().unwrap_or_default().to_vec().into()
}

/// From the file, or else from the person at the terminal, if there is one.
pub fn ask(file: Option<&PasswordFile>, prompt: &str) -> Result<Option<Buffer>> {
    match file {
        Some(file) => file.read().map(Some),
        None if io::stderr().is_terminal() => {
            let typed = rpassword::prompt_password(format!("{}: ", printable(prompt)))?;
            Ok(Some(typed.into_bytes().into()))
        }
        None => Ok(None),
    }
}

/// A password to protect something with. At a prompt it is typed twice.
pub fn choose(file: Option<&PasswordFile>) -> Result<Buffer> {
    let password = ask(file, "New password")?.context("give the password with --password-file")?;
    ensure!(!password.is_empty(), "the password is empty");
    ensure!(ask(file, "Once more")?.as_ref() == Some(&password), "the two passwords differ");
    Ok(password)
}
