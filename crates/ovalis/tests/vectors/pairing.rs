//! go-ethereum's cases for the contracts of EIP-196 and EIP-197.

use ovalis::pairing::eip;
use ovalis_testkit::data_json;

use crate::{hex_field, thinned};

fn check<const LEN: usize>(name: &str, count: usize, run: fn(&[u8]) -> ovalis::Result<[u8; LEN]>) {
    let file = data_json(&format!("vectors/eip196-197/bn256{name}.json"));
    let cases = file.as_array().unwrap();
    assert_eq!(cases.len(), count);
    for case in thinned(cases, 4) {
        let result = run(&hex_field(case, "Input")).map(Vec::from);
        assert_eq!(result, Ok(hex_field(case, "Expected")), "{}", case["Name"]);
    }
}

pub fn eip_196_and_197() {
    check("Add", 16, eip::add);
    check("ScalarMul", 19, eip::mul);
    check("Pairing", 14, eip::pairing);
}
