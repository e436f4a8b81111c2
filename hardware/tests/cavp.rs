//! NIST's CAVP vectors for P-192 with SHA-1, and P-256 with SHA-256, under Verilator.

use std::process::ExitCode;

use ovalis_hardware::design::{Design, Operation};
use ovalis_hardware::measure::driver;
use ovalis_hardware::oracle::Oracle;
use ovalis_hardware::simulator::{Model, Simulator};
use ovalis_hardware_driver::{Curve, Error, Processor};
use ovalis_testkit::cavp::{Case, cases};
use ovalis_testkit::{Need, resized, run};

fn main() -> ExitCode {
    run(&[
        ("p192_signatures", &[Need::Data], || signatures(Curve::P192, "186-2", "P-192")),
        ("p256_signatures", &[Need::Data], || signatures(Curve::P256, "186-3", "P-256,SHA-256")),
        ("p192_key_pairs_and_public_keys", &[Need::Data], p192_key_pairs_and_public_keys),
    ])
}

fn processor(curve: Curve, operation: Operation) -> Processor<Simulator> {
    let design = Design::find(curve, operation);
    driver(Simulator::start(design.name, &design.program().unwrap(), Model::Rtl).unwrap()).unwrap()
}

/// The `count` cases under a heading.
fn vectors(edition: &str, file: &str, heading: &str, count: usize) -> Vec<Case> {
    let mut cases = cases(&format!("vectors/cavp/ecdsa-{edition}/{file}"), "Qx");
    cases.retain(|case| case.headers.iter().any(|header| header == heading));
    assert_eq!(cases.len(), count);
    cases
}

/// A number at the curve's length. One that is too long stays too long.
fn number(curve: Curve, case: &Case, name: &str) -> Vec<u8> {
    resized(&case.bytes(name), curve.bytes()).unwrap_or_else(|| case.bytes(name))
}

fn point(curve: Curve, case: &Case) -> Vec<u8> {
    [vec![4], number(curve, case, "Qx"), number(curve, case, "Qy")].concat()
}

fn signature(curve: Curve, case: &Case) -> Vec<u8> {
    ["R", "S"].map(|name| number(curve, case, name)).concat()
}

fn signatures(curve: Curve, edition: &str, heading: &str) {
    let mut digest = vec![0; curve.digest_bytes()];
    let mut signer = processor(curve, Operation::Sign);
    for case in vectors(edition, "SigGen.txt", heading, 15) {
        let [key, nonce] = ["d", "k"].map(|name| number(curve, &case, name));
        let mut made = vec![0; 2 * curve.bytes()];
        signer.hash(&case.bytes("Msg"), &mut digest).unwrap();
        signer.sign_with_k(&key, &digest, &nonce, &mut made).unwrap();
        assert_eq!(made, signature(curve, &case));
    }
    let mut verifier = processor(curve, Operation::Verify);
    for case in vectors(edition, "SigVer.rsp", heading, 15) {
        verifier.hash(&case.bytes("Msg"), &mut digest).unwrap();
        let verdict = verifier.verify(&point(curve, &case), &digest, &signature(curve, &case));
        assert_eq!(verdict, if case.should_pass() { Ok(()) } else { Err(Error::BadSignature) });
    }
}

fn p192_key_pairs_and_public_keys() {
    let (curve, oracle) = (Curve::P192, Oracle::new(Curve::P192));
    let (one, generator) = (oracle.encode(&1u8.into()), oracle.public_key(&1u8.into()));
    let mut multiplier = processor(curve, Operation::Mul);
    let mut multiply = |scalar: &[u8], point: &[u8]| {
        let mut product = vec![0; generator.len()];
        multiplier.mul(scalar, point, &mut product).map(|()| product)
    };
    for case in vectors("186-2", "KeyPair.rsp", "P-192", 10) {
        assert_eq!(multiply(&number(curve, &case, "d"), &generator), Ok(point(curve, &case)));
    }
    for case in vectors("186-2", "PKV.rsp", "P-192", 12) {
        let point = point(curve, &case);
        let expected = if case.should_pass() { Ok(point.clone()) } else { Err(Error::BadPoint) };
        assert_eq!(multiply(&one, &point), expected);
    }
}
