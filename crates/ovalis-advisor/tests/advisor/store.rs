//! The store of imported devices.

use std::fs;

use ovalis_advisor::{Operation, Status, Store, import};

use crate::{device, ecdh_block, header, import_text};

/// This text must keep opening in every later release.
const VERSION_1: &str = r#"{"version": 1, "device": {
    "name": "Card", "kind": "card", "source": "a test", "notes": ["A note."], "simulated": true,
    "model": "Card", "atr": "3b", "java_card": "3.0", "ram": {"bytes": 2000},
    "persistent": {"bytes": 32767, "at_least": true},
    "support": [{"operations": ["mul"], "family": "prime", "sizes": [256], "from": 160, "up_to": 256,
        "curves": ["secp256r1"], "status": "allocated", "workaround": "a way", "note": "a doubt"}],
    "records": [{"version": 1, "device": "Card", "operation": "derive", "bits": 256, "value": 20.5,
        "unit": "ms", "method": "loop-difference", "source": "a test", "family": "prime"}]
}}"#;

#[test]
fn version_1_opens_and_is_written_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let card = device(VERSION_1);
    assert_eq!(
        card.support_for(Operation::Mul, "P-256".parse().ok().as_ref()).unwrap().status,
        Status::Allocated
    );
    Store::new(folder.path()).add(&card).unwrap();
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap();
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&fs::read_to_string(file.path()).unwrap()), json(VERSION_1));
}

#[test]
fn importing_twice_changes_nothing_and_damage_costs_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("devices");
    let store = Store::new(&path);
    assert!(matches!(store.load(), (devices, errors) if devices.is_empty() && errors.is_empty()));
    let [first, second] =
        [20.123, 30.0].map(|ms| device(&(header("../../x") + &ecdh_block(256, ms))));

    assert!(store.add(&first).unwrap());
    let file = fs::read_dir(&path).unwrap().next().unwrap().unwrap();
    let written = file.metadata().unwrap().modified().unwrap();
    assert!(!store.add(&first).unwrap());
    assert!(!store.add(&store.load().0[0]).unwrap());
    assert_eq!(file.metadata().unwrap().modified().unwrap(), written);

    // What an interruption, a power failure and a later release may leave.
    assert!(store.add(&second).unwrap());
    fs::write(path.join(".tmpAbCdEf"), "{\"vers").unwrap();
    fs::write(file.path(), "").unwrap();
    fs::write(path.join("later.json"), "{\"version\": 2}").unwrap();
    let (devices, errors) = store.load();
    assert_eq!((devices, errors.len()), (vec![second], 2));
    assert!(errors.iter().any(|error| error.to_string().contains("upgrade Ovalis")));
    assert!(store.add(&first).unwrap());
    assert_eq!(store.load().0.len(), 2);
}

#[test]
fn a_file_of_the_store_may_be_larger_than_one_that_is_imported() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let mut card = device(VERSION_1);
    card.notes = vec!["n".repeat(import::MAX_BYTES)];
    assert!(store.add(&card).unwrap());
    let (devices, errors) = store.load();
    assert!(errors.is_empty() && devices == [card], "{errors:?}");
}

#[test]
fn what_would_not_open_again_is_not_stored() {
    // Within the depth that JSON is read to in a list, but not inside a device.
    let nested = "[".repeat(124) + &"]".repeat(124);
    let card = device(&format!(
        r#"[{{"device": "Card", "operation": "sha1", "value": 1, "unit": "ms", "deep": {nested}}}]"#
    ));
    let folder = tempfile::tempdir().unwrap();
    let error = Store::new(folder.path()).add(&card).unwrap_err().to_string();
    assert!(error.contains("would not open again"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_typed_device_loses_no_field() {
    let clean = device(VERSION_1);
    let names = "version device java_card ram at_least support up_to curves records bits family";
    for name in names.split(' ') {
        let typed = name.to_uppercase().replace('_', "-");
        let text = VERSION_1.replace(&format!("\"{name}\":"), &format!("\"{typed}\":"));
        assert_eq!(device(&text), clean, "{typed}");
    }
    assert_eq!(device(&VERSION_1.replace("secp256r1", "P-256")), clean);
    let skipped = import_text(&VERSION_1.replace("up_to", "until")).skipped;
    assert!(skipped[0].reason.contains("no field is called 'until'"), "{skipped:?}");
    let skipped = import_text(&VERSION_1.replace("allocated", "maybe")).skipped;
    assert!(skipped[0].reason.contains("`no` at line 6"), "{skipped:?}");
    assert_eq!(import_text(&VERSION_1.replace("20.5", "0")).dropped, 1);
}
