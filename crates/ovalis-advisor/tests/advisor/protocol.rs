//! Protocol files as people write them.

use ovalis_advisor::{Inventory, Protocol, advice::advise};

const CLEAN: &str = "keys = [\"secp256r1\"]\nbudget = \"1500 ms\"\nram = 2048\n\n[[step]]\noperation = \"mul\"\ncount = 2\n";

#[test]
fn every_ordinary_form_gives_the_clean_protocol() {
    let clean = Protocol::parse(CLEAN.as_bytes()).unwrap();
    assert_eq!((clean.budget_ms, clean.ram, clean.steps[0].count), (Some(1500.0), Some(2048), 2));
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\n\n   "),
        ("keys", "\u{feff}# A title\nkeys"),
        (" = ", "\u{a0}=\t"),
        ("keys = [\"secp256r1\"]", "curve = 'P-256'"),
        ("1500 ms", "1,5 s"),
        ("1500 ms", "1.5S"),
        ("1500 ms", "1 500 ms"),
        ("2048", "\"2 KB\""),
        ("\"mul\"", "\"ecMul\"\nside = \"card\""),
    ];
    for (from, to) in changes {
        assert_eq!(Protocol::parse(CLEAN.replace(from, to).as_bytes()).unwrap(), clean, "{to:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Protocol::parse(&utf16).unwrap(), clean);
}

#[test]
fn each_mistake_is_named() {
    let mistakes = [
        ("keys", "My protocol\nkeys", "line 1: "),
        ("keys", "My protocol\nkeys", "must start with #"),
        ("\"1500 ms\"", "1,5", "put quotes around"),
        ("\"1500 ms\"", "“1 s”", "straight quotes"),
        ("\"1500 ms\"", "10", "budget: '10' is not a time with a unit"),
        ("1500 ms", "1,500 s", "decimal mark or a thousands separator"),
        ("1500 ms", "-1 s", "out of range"),
        ("2048", "2048;", "no ; or , at its end"),
        ("count", "cuont", "line 7: unknown field, expected one of `op`"),
        ("2048", "2.048", "ram: write a whole number"),
        ("ram", "link = 9.600\nram", "link: write a whole number"),
        ("count = 2", "count = -2", "line 7"),
        ("\"mul\"", "\"mull\"", "no operation is called 'mull'"),
        ("secp256r1", "secp265r1", "secp256r1"),
        ("secp256r1", "rsa2048", "needs a curve"),
        ("secp256r1", "rsa99999", "512 to 16384"),
        ("keys = [\"secp256r1\"]", "", "needs a curve or RSA size"),
        ("operation = \"mul\"", "", "no operation and moves no bytes"),
        ("ram", "version = 2\nnew = 1\nram", "upgrade Ovalis"),
        ("count = 2", "side = \"host\"", "the device runs no operation"),
        (CLEAN, "", "[[step]]"),
    ];
    let inventory = Inventory::built_in();
    for (from, to, cause) in mistakes {
        let protocol = Protocol::parse(CLEAN.replace(from, to).as_bytes());
        let error = protocol
            .and_then(|p| advise(&p, &inventory, &Default::default()))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{to}: {error}");
    }
}
