//! Everything that goes to standard error, and the exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use ovalis_keys::text::printable;

use crate::input::without_secrets;

const CHECK_FAILED: u8 = 1;
const UNUSABLE_INPUT: u8 = 2;

/// The error for a signature, tag or curve that was checked and is not valid: exit status 1.
/// Every other error gives 2.
pub fn check_failed(cause: impl Display) -> anyhow::Error {
    CheckFailed(format!("{cause:#}")).into()
}

#[derive(Debug)]
struct CheckFailed(String);

impl Display for CheckFailed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CheckFailed {}

/// One line on standard error, with control codes escaped, and no key from the arguments.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "ovalis: {}", printable(&without_secrets(&text.to_string())));
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Ends the process. It allocates nothing.
pub fn out_of_memory() -> ! {
    let _ = io::stderr().write_all(b"ovalis: out of memory; give it more, or a smaller input\n");
    std::process::exit(UNUSABLE_INPUT.into())
}

/// Reports an error as one line: where, the cause, and the way out.
pub fn outcome(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let io_kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    // A reader that has left, as `head` does, wants no message.
    if io_kind != Some(io::ErrorKind::BrokenPipe) {
        let way_out = way_out(&error).map(|advice| format!("; {advice}")).unwrap_or_default();
        note(format_args!("{error:#}{way_out}"));
    }
    ExitCode::from(if error.is::<CheckFailed>() { CHECK_FAILED } else { UNUSABLE_INPUT })
}

/// The option that gets past an error of the libraries, which know nothing of options.
fn way_out(error: &anyhow::Error) -> Option<&'static str> {
    error.downcast_ref().map_or_else(|| library_way_out(error.downcast_ref()?), keys_way_out)
}

pub fn keys_way_out(error: &ovalis_keys::Error) -> Option<&'static str> {
    use ovalis_keys::Error;

    Some(match error {
        Error::NeedsCurve(_) => "give it with --curve",
        Error::NeedsPassword => "give it with --password-file",
        Error::NeedsIv(_) => "give it with --iv",
        Error::NeedsPrehashed => "add --prehashed if you computed the digests yourself",
        Error::LosesPassword => "use pem, der or ssh, or add --no-password",
        Error::LosesRestrictions(_) => "add --unrestricted to drop them",
        Error::Restricted(_) => "`ovalis key --unrestricted` makes a copy that is not",
        Error::LegacySignature(_) => "it needs --legacy",
        Error::NoCertificate | Error::NotOnlyCertificate(_) => "a message needs its --signature",
        Error::UnknownCurve { .. } => "`ovalis curve list` has the names",
        Error::UnknownScheme { .. } => "`ovalis schemes` has the names",
        Error::Library(library) => return library_way_out(library),
        _ => return None,
    })
}

fn library_way_out(error: &ovalis::Error) -> Option<&'static str> {
    match error {
        ovalis::Error::Sm2Key => Some("add --algorithm ecdsa if ECDSA is meant"),
        ovalis::Error::LegacyCurve
        | ovalis::Error::LegacyHash
        | ovalis::Error::LegacyRsa
        | ovalis::Error::LegacyCipher
        | ovalis::Error::LegacyDialect => Some("add --legacy to use it all the same"),
        _ => None,
    }
}

/// Prints help as it is, and a mistake in the arguments as one line.
pub fn usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let _ = error.print();
        return ExitCode::from(if error.use_stderr() { UNUSABLE_INPUT } else { 0 });
    }
    let text = without_secrets(&error.to_string());
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let paragraphs =
        paragraphs.take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    note(format_args!("{}; see --help", paragraphs.map(one_line).collect::<Vec<_>>().join("; ")));
    ExitCode::from(UNUSABLE_INPUT)
}
