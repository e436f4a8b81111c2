use std::num::NonZeroUsize;

use anyhow::{Context as _, Result, ensure};
use ovalis::{Curve, Policy};
use ovalis_keys::Found;
use ovalis_keys::batch::{Batch, Failure, Tally};
use ovalis_keys::text::printable;
use serde_json::json;

use super::{Arguments, explain};
use crate::context::Context;
use crate::report::{check_failed, warn};

pub fn run(
    arguments: &Arguments,
    context: &Context,
    key: Option<Found>,
    curve: Option<Curve>,
) -> Result<()> {
    let mut batch = Batch::default();
    batch.key = key.map(|found| found.key.public_key()).transpose()?;
    batch.curve = curve;
    batch.verifying = arguments.options.verifying();
    batch.threads = arguments.threads.and_then(|count| NonZeroUsize::new(count.into()));

    let (input, json) = (arguments.file.open()?, arguments.json);
    let Tally { valid, invalid, unusable, legacy, .. } = arguments.output.stream(|out| {
        let tally = match batch.verify(input, |failure| writeln!(out, "{}", line(&failure, json))) {
            // It may be the report's, and is then told apart by its kind.
            Err(ovalis_keys::Error::Io(cause)) => return Err(cause.into()),
            other => other.with_context(|| arguments.file.to_string())?,
        };
        let Tally { valid, invalid, unusable, .. } = tally;
        ensure!(tally != Tally::default(), "{} has no lines", arguments.file);
        if json {
            writeln!(
                out,
                "{}",
                json!({ "valid": valid, "invalid": invalid, "unusable": unusable })
            )?;
        } else {
            writeln!(out, "{valid} valid, {invalid} invalid, {unusable} unusable")?;
        }
        Ok(tally)
    })?;
    if legacy > 0 && context.policy() != Policy::Legacy {
        warn(format_args!("{legacy} of the valid lines have a legacy key or hash function"));
    }
    let total = valid + invalid + unusable;
    ensure!(unusable == 0, "{unusable} of {total} lines could not be used");
    if invalid > 0 {
        return Err(check_failed(format_args!("{invalid} of {total} signatures are invalid")));
    }
    Ok(())
}

fn line(Failure { line, error, diagnosis, .. }: &Failure, json: bool) -> String {
    if !json {
        return format!("line {line}: {}", printable(&explain(error, diagnosis.as_ref())));
    }
    let status = if error.is_invalid_signature() { "invalid" } else { "unusable" };
    let (error, diagnosis) =
        (printable(&error.to_string()), diagnosis.as_ref().map(ToString::to_string));
    json!({ "line": line, "status": status, "error": error, "diagnosis": diagnosis }).to_string()
}
