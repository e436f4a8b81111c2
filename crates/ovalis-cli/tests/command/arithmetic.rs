//! `amns`, and `speed` on other back ends.

use ovalis_testkit::{Need, Test};
use serde_json::Value;

use crate::sandbox::Sandbox;

pub const TESTS: &[Test] = &[
    ("amns_finds_systems", &[], finds_systems),
    ("amns_writes_c_that_reduces", &[Need::Program("cc")], writes_c),
    ("speed_names_its_back_end", &[], speed),
    ("speed_times_batches", &[], speed_of_batches),
];

fn finds_systems() {
    let sandbox = Sandbox::new();
    let json = |line: &str| serde_json::from_slice::<Value>(&sandbox.run(line)).unwrap();
    let paper = json("ovalis amns P-521 --bound mphell");
    assert_eq!([&paper["n"], &paper["lambda"], &paper["rho_bits"]], [10, 2, 54]);
    assert_eq!(json("ovalis amns P-521 --json")["n"], 9);
    assert_eq!(json("ovalis amns 0x1fffffffffffffff --word 32")["p"], "2305843009213693951");

    sandbox.fails("ovalis amns sect163k1", 2, "binary");
    sandbox.fails("ovalis amns 0x5b", 2, "odd prime");
    sandbox.fails("ovalis amns 0xno", 2, "not a hex digit");
    sandbox.fails("ovalis amns P-256 --word 16", 2, "32, 64");
}

/// The basis times its inverse is minus the identity.
fn writes_c() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis amns brainpoolP256r1 --format c -o amns.h");
    sandbox.write(
        "main.c",
        "#include \"amns.h\"
        int main(void) {
            for (int i = 0; i < AMNS_N * AMNS_N; i++) {
                uint64_t sum = i / AMNS_N == i % AMNS_N;
                for (int k = 0; k < AMNS_N; k++) sum += amns_basis[i / AMNS_N][k] * amns_basis_inverse[k][i % AMNS_N];
                if (sum) return 1;
            }
            return amns_p[0] != 0xa9 || sizeof amns_gamma > 32;
        }",
    );
    sandbox.run("cc -std=c99 -Wall -Werror main.c -o check");
    sandbox.run(&sandbox.path("check").to_string_lossy());
}

fn speed() {
    let sandbox = Sandbox::new();
    let records = sandbox.run("ovalis speed secp112r1 --field amns --hardened --json");
    let records: Vec<Value> = serde_json::from_slice(&records).unwrap();
    assert_eq!(records.len(), 4);
    assert!(records.iter().all(|record| record["implementation"] == "ovalis-amns-hardened"));
    sandbox.fails("ovalis speed sect163k1 --field amns", 2, "binary curve");
    sandbox.fails("ovalis speed rsa2048 --field amns", 2, "built-in arithmetic");
}

/// The advisor finds no operation's time in these records.
fn speed_of_batches() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis speed --batch secp112r1 --json -o batch.json");
    let records: Vec<Value> = serde_json::from_slice(&sandbox.read("batch.json")).unwrap();
    let operations = records.iter().map(|record| record["operation"].as_str().unwrap());
    assert!(operations.eq(["keygen-batch", "sign-batch", "verify-batch", "derive-batch"]));
    assert!(records.iter().all(|record| record["batch"] == 256 && record["version"] == 1));
    let name = records[0]["implementation"].as_str().unwrap();
    assert!(name.ends_with("-batch"));
    assert_eq!(sandbox.text(&format!("ovalis device show {name} --data batch.json --json")), "[]");
    sandbox.fails("ovalis speed --batch rsa2048", 2, "without --batch");
}
