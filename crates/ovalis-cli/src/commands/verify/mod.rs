mod batch;

use std::time::SystemTime;

use anyhow::{Context as _, Result, bail, ensure};
use ovalis::Hash;
use ovalis_keys::{Bare, Certificate, Checks, Diagnosis, Found, Message, Verified, limits};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, SignatureOptions};
use crate::output::Output;
use crate::report::check_failed;

/// The size up to which a file is read a second time, to diagnose a failure.
const DIAGNOSED_FILE: usize = 16 << 20;

/// Check a signature, a certificate, or a batch
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ovalis verify --key public.pem --signature message.sig message.txt
  ovalis verify --key issuer.crt subject.crt
  ovalis verify --batch signatures.jsonl")]
pub struct Arguments {
    /// The message, or without --signature a certificate, or with --batch JSON lines
    file: Input,
    /// The public key
    #[arg(long, required_unless_present = "batch")]
    key: Option<Input>,
    /// The signature: DER or raw, as bytes or text
    #[arg(long, value_name = "SIG", group = "detached")]
    signature: Option<Input>,
    /// FILE has a key, a signature and a message on each line
    #[arg(long, group = "detached")]
    batch: bool,
    /// The threads that check a batch [default: one for each core]
    #[arg(long, value_name = "N", requires = "batch", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    curve: CurveOption,
    /// FILE is the digest of the message, as for sign; or a batch's lines may have digests
    #[arg(long, requires = "detached")]
    prehashed: bool,
    /// When a certificate must be valid: 2026-01-31 or 2026-01-31T12:00:00Z, in UTC [default: now]
    #[arg(long, value_name = "DATE", conflicts_with = "detached", value_parser = parse_time)]
    at: Option<SystemTime>,
    /// Check a certificate's signature, but no date, name or right
    #[arg(long, conflicts_with_all = ["detached", "at"])]
    signature_only: bool,
    #[command(flatten)]
    options: SignatureOptions,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

/// The signature and what was checked of a certificate; or why a check failed, and what would have
/// made it pass.
type Verdict = Result<(Verified, Option<Vec<String>>), (ovalis_keys::Error, Option<Diagnosis>)>;

/// A time in UTC as RFC 3339 writes it, or a date, which stands for its first second.
fn parse_time(text: &str) -> Result<SystemTime> {
    let rest = if text.contains('T') { "" } else { "T00:00:00Z" };
    let Ok(time) = format!("{text}{rest}").parse::<der::DateTime>() else {
        bail!("invalid date: write it as 2026-01-31 or 2026-01-31T12:00:00Z");
    };
    Ok(SystemTime::UNIX_EPOCH + time.unix_duration())
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    let key = arguments.key.as_ref().map(|key| context.key(key, curve.as_ref(), Bare::Public));
    let found = match key.transpose()? {
        Some(found) if !arguments.batch => found,
        found => return batch::run(&arguments, context, found, curve),
    };
    let verdict = match &arguments.signature {
        Some(signature) => {
            of_message(&arguments, context, &found, &signature.read(limits::KEY_FILE)?)?
        }
        None => of_certificate(&arguments, context, &found)?,
    };
    match verdict {
        Ok((verified, checks)) if arguments.json => {
            let mut report = json!({ "valid": true, "hash": verified.hash.map(Hash::name) });
            if let Some(checks) = checks {
                report["checked"] = json!(checks);
            }
            arguments.output.json(&report)
        }
        Ok((_, checks)) => {
            let lines = checks.iter().flatten().map(|check| format!("\nchecked: {check}"));
            arguments.output.text(&format!("valid{}", lines.collect::<String>()))
        }
        Err((error, diagnosis)) => {
            if arguments.json {
                let (error, diagnosis) =
                    (error.to_string(), diagnosis.as_ref().map(Diagnosis::to_string));
                arguments
                    .output
                    .json(&json!({ "valid": false, "error": error, "diagnosis": diagnosis }))?;
            }
            Err(check_failed(explain(&error, diagnosis.as_ref())))
        }
    }
}

fn explain(error: &ovalis_keys::Error, diagnosis: Option<&Diagnosis>) -> String {
    diagnosis.map_or(error.to_string(), |diagnosis| format!("{error}; it would pass {diagnosis}"))
}

fn of_message(
    arguments: &Arguments,
    context: &Context,
    found: &Found,
    signature: &[u8],
) -> Result<Verdict> {
    ensure!(
        !signature.trim_ascii().starts_with(b"-----BEGIN SSH SIGNATURE"),
        "unsupported: OpenSSH signatures; `ssh-keygen -Y verify` checks them"
    );
    let (key, mut options) =
        (found.key.public_key()?, arguments.options.verifying(context.policy()));
    let mut digest = Vec::new();
    if arguments.prehashed {
        (digest, options.hash) = arguments.file.digest(options.hash, &key.algorithm())?;
    }
    let diagnose = |message: Message| found.key.diagnose(message, signature, &options);
    let check = |message: Message| {
        let held = message.try_clone();
        match key.verify(message, signature, &options) {
            Err(error) if error.is_invalid_signature() => {
                let file = Some(&arguments.file).filter(|input| input.is_file());
                let again = || file?.read(DIAGNOSED_FILE).ok();
                let diagnosis = held.map_or_else(|| diagnose(Message::Bytes(&again()?)), diagnose);
                Ok(Err((error, diagnosis)))
            }
            other => other.map(|verified| Ok((verified, None))),
        }
    };
    if arguments.prehashed {
        Ok(check(Message::Digest(&digest))?)
    } else {
        arguments.file.with_message(check)
    }
}

fn of_certificate(arguments: &Arguments, context: &Context, issuer: &Found) -> Result<Verdict> {
    let certificate = arguments.file.parse(Certificate::read)?;
    ensure!(
        arguments.options == SignatureOptions::default(),
        "a certificate says how it was signed; leave out the options for that"
    );
    let mut checks = Checks::default();
    (checks.at, checks.signature_only) = (arguments.at, arguments.signature_only);
    checks.policy = context.policy();
    let passes_by_signature = || certificate.verify_signature(issuer).is_ok();
    match certificate.verify(issuer, &checks) {
        Ok(checked) => Ok(Ok((checked.signature, Some(checked.checks)))),
        Err(error) if error.is_invalid_signature() => Ok(Err((error, None))),
        Err(error @ ovalis_keys::Error::Unsupported(_)) if passes_by_signature() => {
            bail!("{}: {error}; --signature-only checks the signature alone", arguments.file)
        }
        Err(error) => Err(error).with_context(|| arguments.file.to_string()),
    }
}
