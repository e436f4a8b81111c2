//! Compiles the OpenSSL adapter a second time, against the AWS-LC that its crate builds.

fn main() {
    if !cfg!(feature = "aws-lc") {
        return;
    }
    let is_include = |key: &str| key.starts_with("DEP_AWS_LC_") && key.ends_with("_INCLUDE");
    let (_, include) = std::env::vars().find(|(key, _)| is_include(key)).expect("AWS-LC's headers");
    println!("cargo::rerun-if-changed=peers");
    cc::Build::new()
        .file("peers/openssl.c")
        .include(include)
        .define("peer", "aws_lc")
        .compile("adapter");
}
