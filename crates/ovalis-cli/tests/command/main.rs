//! The command, run as a user runs it. Each module lists its own tests.

mod advisor;
mod arithmetic;
mod batch;
mod card;
mod card_files;
mod certificates;
mod curves;
mod diagnosis;
mod encryption;
mod formats;
mod help;
#[cfg(target_os = "linux")]
mod limits;
mod openssl;
mod ordinary;
mod output;
#[cfg(target_os = "linux")]
mod output_on_linux;
#[cfg(windows)]
mod output_on_windows;
mod passwords;
mod released;
mod restrictions;
mod rfc8410;
mod rsa;
mod sandbox;
mod verdicts;

fn main() -> std::process::ExitCode {
    let tests = [
        advisor::TESTS,
        arithmetic::TESTS,
        batch::TESTS,
        card::TESTS,
        card_files::TESTS,
        certificates::TESTS,
        curves::TESTS,
        diagnosis::TESTS,
        encryption::TESTS,
        formats::TESTS,
        help::TESTS,
        #[cfg(target_os = "linux")]
        limits::TESTS,
        openssl::TESTS,
        ordinary::TESTS,
        output::TESTS,
        #[cfg(target_os = "linux")]
        output_on_linux::TESTS,
        #[cfg(windows)]
        output_on_windows::TESTS,
        passwords::TESTS,
        released::TESTS,
        restrictions::TESTS,
        rfc8410::TESTS,
        rsa::TESTS,
        verdicts::TESTS,
    ];
    ovalis_testkit::run(&tests.concat())
}
