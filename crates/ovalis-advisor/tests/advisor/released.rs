//! Files that release 0.1.0 wrote, in `tests/released`. They must open whole in every later one.

use std::{fs, path::PathBuf};

use ovalis_advisor::{Protocol, Store, import::Import};
use serde_json::{Value, json};

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

fn json_in(name: &str) -> Value {
    serde_json::from_slice(&fs::read(path(name)).unwrap()).unwrap()
}

#[test]
fn its_records_open_and_give_the_device_that_it_stored() {
    let records = ovalis_record::from_json(&fs::read_to_string(path("speed.json")).unwrap());
    assert_eq!(json!(records.unwrap()), json_in("speed.json"));

    let mut import = Import::default();
    import.add_path(&path("speed.json"));
    let folder = tempfile::tempdir().unwrap();
    Store::new(folder.path()).add(&import.devices[0]).unwrap();
    let name = "amd-epyc-ovalis-ifma-2236333ca7cdebe1.json";
    let [now, then] = [folder.path().into(), path("devices")].map(|at| fs::read(at.join(name)));
    assert_eq!(now.unwrap(), then.unwrap());
}

#[test]
fn its_store_opens_and_a_capitalised_curve_is_found() {
    let (mut devices, errors) = Store::new(path("devices")).load();
    assert!(errors.is_empty(), "{errors:?}");
    devices.sort_by_key(|device| device.name.clone());

    let mut expected = [
        "amd-epyc-ovalis-ifma-2236333ca7cdebe1",
        "made-up-card-timing-2021-10-20-3b291797cb9d8a53",
        "typed-card-4336f12c093b2ef8",
    ]
    .map(|name| json_in(&format!("devices/{name}.json"))["device"].take());
    let record = expected[2]["records"][2].as_object_mut().unwrap();
    let curve = record.remove("Curve").unwrap();
    record.insert("curve".into(), curve);
    assert_eq!(json!(devices), json!(expected));

    let mut passed_on = Import::default();
    passed_on.add_path(&path("devices"));
    assert_eq!(passed_on.devices, devices);
}

/// Each `.read.json` is the release's own reading of the file, from `ovalis advise --json`.
#[test]
fn its_protocols_mean_what_they_meant() {
    for name in ["tls-server", "every-field"] {
        let protocol = Protocol::parse(&fs::read(path(&format!("{name}.toml"))).unwrap()).unwrap();
        assert_eq!(json!(protocol), json_in(&format!("{name}.read.json")), "{name}");
    }
}
