//! Published conformance vectors. `OVALIS_KERNEL` chooses the kernel that they run on.

mod binary;
mod catalog;
mod drbg;
mod ecies;
mod edwards;
mod forms;
mod hpke;
mod kdf;
mod mqv;
mod pairing;
mod rsa;

use std::process::ExitCode;

use ovalis::Curve;
use ovalis_testkit::conformance::{self, hex_field, public_key, secret_key};
use ovalis_testkit::{Need, run, thinned};

const DATA: &[Need] = &[Need::Data];

fn main() -> ExitCode {
    run(&[
        ("binary_named_curves_pari", &[Need::Program("gp")], binary::named_curves),
        ("binary_unnamed_curves_pari", &[Need::Program("gp")], binary::unnamed_curves),
        ("catalog_has_the_published_parameters", DATA, catalog::published_parameters),
        ("cavp_key_pairs", DATA, || conformance::cavp_key_pairs(&curve)),
        ("cavp_key_validation", DATA, || conformance::cavp_key_validation(&curve)),
        ("cavp_signing", DATA, || conformance::cavp_signing(&curve)),
        ("cavp_verification", DATA, || conformance::cavp_verification(&curve)),
        ("rfc_6979", DATA, || conformance::rfc_6979(&curve)),
        ("drbg_cavp_hmac_and_hash", DATA, drbg::cavp_hmac_and_hash),
        ("drbg_cavp_ctr", DATA, drbg::cavp_ctr),
        ("ecies_library_messages", DATA, ecies::library_messages),
        ("ecies_gec_2", DATA, ecies::gec_2),
        ("ecies_iso_18033", DATA, ecies::iso_18033_kem),
        ("hpke_rfc_9180", DATA, hpke::rfc_9180),
        ("forms_edwards_pari", &[Need::Program("gp")], forms::edwards_and_montgomery),
        ("forms_every_system_pari", &[Need::Program("gp")], forms::every_system),
        ("forms_extensions_pari", &[Need::Program("gp")], forms::maps_over_extensions),
        ("rfc_7748", DATA, edwards::rfc_7748),
        ("rfc_8032", DATA, edwards::rfc_8032),
        ("ed25519_sign_input", DATA, edwards::sign_input),
        ("kdf_cavp_x963", DATA, kdf::cavp_x963),
        ("kdf_iso_18033", DATA, kdf::iso_18033_kdf1),
        ("kdf_openssl", &[Need::Program("openssl")], kdf::agrees_with_openssl),
        ("mqv_acvp", DATA, mqv::acvp),
        ("mqv_nist_examples", DATA, mqv::nist_examples),
        ("mqv_gec_2", DATA, mqv::gec_2),
        ("cavp_cofactor_dh", DATA, || conformance::cavp_cofactor_dh(&curve)),
        ("cavp_static_unified", DATA, || conformance::cavp_static_unified(&curve)),
        ("rfc_5903_and_7027", DATA, || conformance::rfc_5903_and_7027(&curve)),
        ("pairing_eip_196_and_197", DATA, pairing::eip_196_and_197),
        ("rsa_cavp_signing", DATA, rsa::cavp_signing),
        ("rsa_cavp_verification", DATA, rsa::cavp_verification),
        ("rsa_pkcs1_pss", DATA, rsa::pkcs1_pss),
        ("rsa_pkcs1_oaep", DATA, rsa::pkcs1_oaep),
        ("rsa_oaep_with_a_label", DATA, rsa::oaep_with_a_label),
        ("rsa_raw_on_pkcs1_encryptions", DATA, rsa::raw_on_pkcs1_encryptions),
    ])
}

fn curve(name: &str) -> Curve {
    Curve::named(name).unwrap()
}
