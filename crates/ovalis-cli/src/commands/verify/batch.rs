use std::num::NonZeroUsize;

use anyhow::{Context as _, Result, bail, ensure};
use ovalis::Curve;
use ovalis_keys::Found;
use ovalis_keys::batch::{Batch, Failure, Tally};
use ovalis_keys::text::printable;
use serde_json::json;

use super::{Arguments, explain};
use crate::context::Context;
use crate::report::{check_failed, keys_way_out};

pub fn run(
    arguments: &Arguments,
    context: &Context,
    key: Option<Found>,
    curve: Option<Curve>,
) -> Result<()> {
    let mut batch = Batch::default();
    batch.key = key.map(|found| found.key.public_key()).transpose()?;
    batch.curve = curve;
    batch.verifying = arguments.options.verifying(context.policy());
    batch.prehashed = arguments.prehashed;
    batch.threads = arguments.threads.and_then(|count| NonZeroUsize::new(count.into()));

    let (input, json) = (arguments.file.open()?, arguments.json);
    let mut first_unusable = None;
    let Tally { valid, invalid, unusable, .. } = arguments.output.stream(|out| {
        let report = |failure: Failure| {
            if !failure.error.is_invalid_signature() {
                first_unusable.get_or_insert_with(|| line(&failure, false));
            }
            writeln!(out, "{}", line(&failure, json))
        };
        let tally = match batch.verify(input, report) {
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
    let total = valid + invalid + unusable;
    if let Some(first) = first_unusable {
        bail!("{unusable} of {total} lines could not be used; {first}");
    }
    if invalid > 0 {
        return Err(check_failed(format_args!("{invalid} of {total} signatures are invalid")));
    }
    Ok(())
}

fn line(Failure { line, error, diagnosis, .. }: &Failure, json: bool) -> String {
    let way_out = keys_way_out(error).map(|advice| format!("; {advice}")).unwrap_or_default();
    if !json {
        return format!("line {line}: {}{way_out}", printable(&explain(error, diagnosis.as_ref())));
    }
    let status = if error.is_invalid_signature() { "invalid" } else { "unusable" };
    let (error, diagnosis) =
        (printable(&error.to_string()) + &way_out, diagnosis.as_ref().map(ToString::to_string));
    json!({ "line": line, "status": status, "error": error, "diagnosis": diagnosis }).to_string()
}
