//! What a system makes of a file's name, before the file exists.

use std::path::{self, Component, Path, Prefix};

use anyhow::{Result, ensure};

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether writing both would make one file. Windows and macOS usually ignore case, and Windows
/// drops dots and spaces from the end, as `absolute` does there.
pub fn are_one_file(first: &Path, second: &Path) -> bool {
    let place = |path: &Path| {
        let mut name = path::absolute(path).ok()?.file_name()?.to_owned();
        if cfg!(any(windows, target_os = "macos")) {
            name = name.to_string_lossy().to_uppercase().into();
        }
        Some((folder_of(path).canonicalize().ok(), name))
    };
    place(first) == place(second)
}

/// Whether it is `NUL`, `CON`, `\\.\pipe\NAME` or the like. Before Windows 11, `nul.pem` is the
/// device too. That is refused, since a file was meant and the result would be lost.
pub fn is_windows_device(path: &Path) -> Result<bool> {
    let Ok(full) = path::absolute(path) else { return Ok(false) };
    let Some(Component::Prefix(prefix)) = full.components().next() else { return Ok(false) };
    let Prefix::DeviceNS(device) = prefix.kind() else { return Ok(false) };
    if full.file_name().is_some() {
        // `\\.\C:\NAME` is an ordinary file.
        return Ok(device.eq_ignore_ascii_case("pipe"));
    }
    ensure!(
        path.extension().is_none(),
        "{} is the device {} on Windows; choose another name",
        path.display(),
        device.display()
    );
    Ok(true)
}
