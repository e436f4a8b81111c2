//! What the last release stored of a card opens whole. `tests/released/card` has the samples.

use std::fs;
use std::path::Path;

use ovalis_testkit::Test;
use serde_json::Value;

use crate::card::{JAVA, card, sandbox};

pub const TESTS: &[Test] = &[
    ("card_files::the_simulated_card", JAVA, the_simulated_card),
    ("card_files::journals_give_the_same_reports", JAVA, journals),
];

fn sample(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/card");
    fs::read_to_string(folder.join(name)).unwrap()
}

fn the_simulated_card() {
    // RFC 6979, A.2.5.
    let scalar = "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721";
    let x = "60fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6";
    let y = "7903fe1008b8bc99a41ae9e95628bc64f2f1b20c2d7e9f5177a3c294d4462299";
    let sandbox = sandbox();
    let memory = format!("{}scalar={scalar}\n", sample("simulator.txt"));
    sandbox.write("ovalis/cards/simulator.txt", memory);
    sandbox.write("c", sample("message.hex"));

    sandbox.run(&card("key -o card"));
    assert_eq!(sandbox.text("ovalis key card --format hex"), format!("04{x}{y}"));
    sandbox.write("pin", "654321");
    sandbox.fails(&card("decrypt c"), 2, "1 try is left");
    sandbox.write("pin", "123456");
    assert_eq!(sandbox.run(&card("decrypt c")), b"for the card");
}

fn journals() {
    let sandbox = sandbox();
    for (command, scope) in [
        ("probe", "--curve P-256,brainpoolP320r1 --rsa 512 --operation keygen,encrypt"),
        ("bench", "--curve P-256 --operation keygen,sign --repeats 6"),
    ] {
        let name = format!("ovalis/cards/{command}-608c5951.jsonl");
        let journal = sample(&format!("{command}.jsonl"));
        sandbox.write(&name, &journal);
        let report =
            sandbox.run(&card(&format!("{command} {scope} --name Sample --json --resume")));
        assert_eq!(
            serde_json::from_slice::<Value>(&report).unwrap(),
            serde_json::from_str::<Value>(&sample(&format!("{command}.json"))).unwrap()
        );
        // Nothing was tried again, here or in a journal of another name.
        assert_eq!(sandbox.read(&name), journal.as_bytes());
        let names = fs::read_dir(sandbox.path("ovalis/cards")).unwrap().flatten();
        let is_journal = |file: &fs::DirEntry| file.file_name().to_string_lossy().contains(command);
        assert_eq!(names.filter(is_journal).count(), 1);
    }
    sandbox.write("records", sample("bench.json"));
    let shown = sandbox.text("ovalis device show Sample --data records");
    assert!(shown.contains("secp256r1"), "{shown}");
}
