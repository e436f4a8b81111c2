//! The optional fields of a record that decide what its time means.

use ovalis_record::Record;
use serde_json::{Value, json};

use crate::device::{LARGEST_CURVE, Timing};
use crate::{Family, key, text};

/// The sizes that both RSA moduli and prime curves have.
const SHARED_SIZES: [u32; 3] = [512, 576, LARGEST_CURVE];

type Check = fn(&Value) -> bool;

/// Refuses an optional field whose value is invalid, which would otherwise be silently ignored.
/// Also refuses a record with only a size, if that size could belong to another family than prime
/// curves.
pub(super) fn settle(record: &mut Record) -> Result<(), String> {
    let Some(timing) = Timing::of(record) else { return Ok(()) };
    let checks: [(_, _, Check); 5] = [
        ("family", "prime, binary, edwards or rsa", |value| Family::stated(value).is_some()),
        ("length", "a whole number", Value::is_u64),
        ("clock_hz", "a number of hertz", |hz| {
            hz.as_f64().is_some_and(|hz| (1.0..1e12).contains(&hz))
        }),
        ("variant", "a string", Value::is_string),
        ("doubt", "a string", Value::is_string),
    ];
    for (name, expected, is_valid) in checks {
        if record.extra.get(name).is_some_and(|value| !is_valid(value)) {
            return Err(format!("`{name}` must be {expected}"));
        }
    }

    let is_assumed = record.curve.is_none() && !record.extra.contains_key("family");
    if !is_assumed || timing.family != Some(Family::Prime) {
        return Ok(());
    }
    let (bits, operation) = (timing.bits, text::fold(&record.operation));
    if operation.starts_with("rsa") {
        record.extra.insert("family".into(), json!(Family::Rsa));
        return Ok(());
    }
    let is_on_curve = timing.operation.needs_curve() || operation.starts_with("ec");
    if SHARED_SIZES.contains(&bits) && !is_on_curve {
        return Err(format!("{bits} bits may be RSA or a curve; add `family` or `curve`"));
    }
    let families: Vec<_> = key::families_of(bits).collect();
    if !families.is_empty() && !families.contains(&Family::Prime) {
        return Err(format!("{bits} bits is a size of {}; add `family` or `curve`", families[0]));
    }
    Ok(())
}
