//! `ovalis card`, on the simulator.

use ovalis_testkit::{Need, Test};
use serde_json::Value;

use crate::sandbox::Sandbox;

pub const JAVA: &[Need] = &[Need::Program("java"), Need::Program("mvn")];

pub const TESTS: &[Test] = &[
    ("card::card_and_host_open_each_others_messages", JAVA, both_ways),
    ("card::the_pin_is_tried_once_and_never_shown", JAVA, the_pin),
    ("card::a_refused_command_leaves_the_key", JAVA, refusals),
    ("card::bench_records_reach_the_advisor_as_simulated", JAVA, bench),
    ("card::a_missing_java_is_named", &[], missing_java),
    ("card::a_folder_without_applets_is_named", &[], a_folder_without_applets),
];

/// A folder with a PIN. The applets are built by now, so that errors are the only messages.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pin", "123456\r\n");
    sandbox.output("ovalis card key --reader simulator");
    sandbox
}

pub fn card(command: &str) -> String {
    format!("ovalis card {command} --reader simulator --password-file pin")
}

fn both_ways() {
    let sandbox = sandbox();
    sandbox.write("long", [0x80; 200]);
    for (curve, options) in [("P-256", ""), ("sect131r1", "--scheme java-card --legacy")] {
        sandbox.run(&format!("ovalis keygen --curve {curve} --legacy -o host --force"));
        if curve == "P-256" {
            // A card without a key takes the recipient's curve.
            sandbox.run(&card("encrypt --key host m"));
        }
        sandbox
            .write("card", sandbox.run(&card(&format!("keygen --curve {curve} --legacy --force"))));
        assert_eq!(sandbox.run(&card("key")), sandbox.read("card"));

        sandbox
            .run(&format!("ovalis card encrypt --reader simulator --key host long -o c {options}"));
        assert_eq!(sandbox.run(&format!("ovalis decrypt --key host c {options}")), [0x80; 200]);
        for form in ["", "--hex"] {
            sandbox.run(&format!("ovalis encrypt --key card long -o c {form} {options}"));
            assert_eq!(sandbox.run(&card(&format!("decrypt c {options}"))), [0x80; 200]);
        }
    }
}

fn the_pin() {
    let sandbox = sandbox();
    sandbox.fails("ovalis card keygen --curve P-256 --reader simulator", 2, "--password-file");
    sandbox.run(&card("keygen --curve P-256 -o card"));
    sandbox.run("ovalis encrypt --key card m -o c");
    let output = sandbox.output(&card("decrypt c --trace"));
    let trace = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.stdout, b"a message");
    assert!(trace.contains("> 00200000[hidden]\n< 9000\n"), "{trace}");
    assert!(!trace.contains("313233343536") && !trace.contains("6D657373616765"), "{trace}");

    sandbox.write("pin", "123");
    sandbox.fails(&card("decrypt c"), 2, "was not tried");
    sandbox.write("pin", "654321");
    for cause in ["2 tries are left", "1 try is left", "now blocked"] {
        sandbox.fails(&card("decrypt c"), 2, cause);
    }
    sandbox.write("pin", "123456");
    sandbox.fails(&card("decrypt c"), 2, "the PIN is blocked");
}

fn refusals() {
    let sandbox = sandbox();
    sandbox.fails(&card("decrypt m"), 2, "no key");
    sandbox.run(&card("keygen --curve P-256 -o card"));
    sandbox.run("ovalis keygen --curve P-384 -o other");
    sandbox.write("long", [0; 1025]);
    sandbox.fails(&card("keygen --curve P-192"), 2, "--legacy");
    sandbox.fails(&card("keygen --curve P-384 -o card"), 2, "--force");
    // Before any PIN is asked for.
    sandbox.fails("ovalis card keygen --curve P-256 --reader simulator", 2, "--force to destroy");
    sandbox.fails(&card("keygen --curve brainpoolP320r1 --force"), 2, "the platform does not");
    sandbox.fails(&card("encrypt --key card m --scheme java-card"), 2, "--legacy");
    sandbox.fails(&card("encrypt --key card m --scheme geth"), 2, "modern and java-card");
    sandbox.fails(&card("encrypt --key other m"), 2, "secp384r1");
    sandbox.fails(&card("encrypt --key card long"), 2, "1024 bytes");

    let mut message = sandbox.run("ovalis encrypt --key card m");
    for at in [10, 70] {
        message[at] ^= 1;
        sandbox.write("c", &message);
        sandbox.fails(&card("decrypt c"), 1, "cannot decrypt");
        message[at] ^= 1;
    }
    assert_eq!(sandbox.run(&card("key")), sandbox.read("card"));
    sandbox.write("c", &message);
    assert_eq!(sandbox.run(&card("decrypt c")), b"a message");
    assert_ne!(sandbox.run(&card("keygen --curve P-256 --force")), sandbox.read("card"));
}

fn bench() {
    let sandbox = sandbox();
    let table = sandbox.text(&card("probe --curve P-256,brainpoolP320r1 --operation add,neg"));
    assert!(table.contains("secp256r1\n  supported\n    add, neg"), "{table}");
    assert!(table.contains("brainpoolP320r1\n  refused: the platform does not"), "{table}");
    for format in ["", "--json", ""] {
        sandbox.run(&card(&format!("probe --curve P-256 --operation neg {format} -o report")));
    }
    sandbox.fails(&card("probe --operation divide"), 2, "there are: add,");
    sandbox.fails(&card("probe --rsa 100"), 2, "512 to 4096");

    let line = card("bench --curve P-256 --rsa 512 --operation keygen,sign --name Mine");
    sandbox.run(&format!("{line} --json -o records"));
    let records: Vec<Value> = serde_json::from_slice(&sandbox.read("records")).unwrap();
    assert_eq!(records.iter().filter(|record| record["method"] == "round-trip").count(), 4);
    for record in &records {
        assert!(record["simulated"] == true && record["samples"] == 20 && record["unit"] == "ms");
        assert_eq!(record["distribution"].is_array(), record["operation"] == "keygen");
    }
    let table = sandbox.text(&format!("{line} --resume"));
    assert!(table.contains("This is a simulator") && table.contains("upper quartile"), "{table}");

    let lists = |options| sandbox.text(&format!("ovalis device list --data records {options}"));
    assert!(!lists("").contains("Mine") && lists("--simulators").contains("Mine"));
}

fn a_folder_without_applets() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("ovalis card key --reader simulator");
    let output = command.env("OVALIS_APPLETS", ".").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("no pom.xml"));
}

fn missing_java() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("ovalis card key --reader simulator");
    let output = command.env("PATH", "").env_remove("JAVA_HOME").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("install a JDK"));
}
