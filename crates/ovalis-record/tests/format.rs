//! The stored form of a record. These texts must keep opening in every later release.

use ovalis_record::{Error, MeasuringMethod, Record, Unit, from_json};
use serde_json::{Value, json};

const VERSION_1: &str = r#"[{
    "version": 1, "device": "core", "implementation": "ovalis", "operation": "mul",
    "curve": "secp192r1", "bits": 192, "value": 9000.5, "unit": "GE", "spread": 0.25,
    "samples": 3, "method": "synthesis", "simulated": true, "source": "a test", "cells": "osu018"
}]"#;

#[test]
fn version_1_opens_and_is_written_back_whole() {
    let records = from_json(VERSION_1).unwrap();
    assert_eq!(
        (records[0].unit, records[0].method),
        (Unit::GateEquivalents, MeasuringMethod::Synthesis)
    );
    assert_eq!(json!(records), serde_json::from_str::<Value>(VERSION_1).unwrap());
}

#[test]
fn absent_fields_are_not_written() {
    let record = Record::new("host", "sign", 14.5, Unit::Us, MeasuringMethod::CpuTime, "a test");
    let expected = json!({"version": 1, "device": "host", "operation": "sign", "value": 14.5,
        "unit": "us", "method": "cpu-time", "source": "a test"});
    assert_eq!(json!(record), expected);
}

#[test]
fn a_later_version_is_told_apart_from_a_broken_record() {
    assert!(matches!(from_json(r#"[{"version": 2}]"#), Err(Error::TooNew(1, 2))));
    assert!(matches!(from_json(r#"[{"version": 1}]"#), Err(Error::Malformed(1, _))));
    assert!(matches!(from_json("[7]"), Err(Error::Malformed(1, _))));
    assert!(matches!(from_json("{}"), Err(Error::NotAList(_))));
}

#[test]
fn a_list_that_went_through_a_data_frame_is_the_same_list() {
    let clean = r#"[{"version": 1, "device": "card", "operation": "hash", "bits": 256, "value": 3,
        "unit": "ms", "method": "round-trip", "source": "a test", "length": 64, "mean": 3.5}]"#;
    let saved = r#"[{"version": 1.0, "device": "card", "operation": "hash", "bits": 256.0,
        "value": 3.0, "unit": "ms", "method": "round-trip", "source": "a test", "length": 64.0,
        "mean": 3.5, "curve": null, "simulated": null, "doubt": null}]"#;
    assert_eq!(from_json(saved).unwrap(), from_json(clean).unwrap());
    assert!(matches!(from_json(&saved.replace("256.0", "256.5")), Err(Error::Malformed(1, _))));
    assert!(matches!(from_json(&saved.replace("1.0", "2.0")), Err(Error::TooNew(1, 2))));
}

#[test]
fn any_field_may_be_capitalised_but_not_given_twice() {
    let clean = VERSION_1.replace(
        r#""cells""#,
        r#""family": "prime", "variant": "a", "length": 4, "clock_hz": 8, "doubt": "b", "cells""#,
    );
    let fields = serde_json::from_str::<Value>(&clean).unwrap()[0].as_object().unwrap().clone();
    for name in fields.keys().filter(|name| *name != "cells") {
        let capitalised = name[..1].to_uppercase() + &name[1..];
        for spelling in [capitalised, name.to_uppercase(), format!(" {}", name.replace('_', " "))] {
            let text = clean.replace(&format!("\"{name}\":"), &format!("\"{spelling}\":"));
            assert_eq!(from_json(&text).unwrap(), from_json(&clean).unwrap(), "{spelling}");
        }
    }
    let twice = from_json(&clean.replace("cells", "Curve")).unwrap_err();
    assert!(twice.to_string().contains("`curve` is given twice"), "{twice}");
}

#[test]
fn an_error_names_the_field_and_quotes_nothing() {
    let cases = [
        (VERSION_1.replace("9000.5", r#""hidden, expected hidden""#), "`value`: invalid type"),
        (VERSION_1.replace("GE", "hidden"), "`unit`: unknown variant, expected one of `ns`"),
        (r#"["hidden"]"#.into(), "expected an object"),
        (r#""hidden""#.into(), "not a JSON list"),
    ];
    for (text, cause) in cases {
        let error = from_json(&text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(!format!("{error} {error:?}").contains("hidden"), "{error:?}");
    }
}
