//! Generates `include/ovalis.h`, and fails if it is stale. `OVALIS_UPDATE=1 cargo test` rewrites it.

use std::path::Path;
use std::{env, fs};

use ovalis_keys::{Scheme, SignatureAlgorithm};

use crate::flags::FIRST_ALGORITHM;
use crate::private_key::PRIVATE_KEY_WORDS;
use crate::public_key::PUBLIC_KEY_WORDS;
use crate::status::TEXTS;

fn identifier(name: &str) -> String {
    name.to_lowercase().replace(['-', '.'], "_")
}

fn version() -> String {
    let mut text = format!("#define OVALIS_VERSION {:?}\n", env!("CARGO_PKG_VERSION"));
    for (part, number) in
        ["MAJOR", "MINOR", "PATCH"].iter().zip(env!("CARGO_PKG_VERSION").split('.'))
    {
        text += &format!("#define OVALIS_VERSION_{part} {number}\n");
    }
    text
}

fn statuses() -> String {
    let line = |(status, text): &(crate::status::Status, &std::ffi::CStr)| {
        let word = |c: char| format!("{}{c}", if c.is_uppercase() { "_" } else { "" });
        let name = format!("{status:?}").chars().map(word).collect::<String>().to_uppercase();
        format!("    OVALIS{name} = {}, // {}\n", *status as i32, text.to_string_lossy())
    };
    format!(
        "// What a call returns. Later versions may add values.\n\
         typedef int32_t ovalis_status;\nenum {{\n{}}};",
        TEXTS.iter().map(line).collect::<String>()
    )
}

/// The sizes that differ between a host and bare metal, and the flags of the signature algorithms.
fn constants() -> String {
    let ([private, host_private], [public, host_public]) = (PRIVATE_KEY_WORDS, PUBLIC_KEY_WORDS);
    let mut text = format!(
        "#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
// On a host any key has room for RSA, so the calls for files, ovalis_sign and ovalis_verify take RSA
// keys too.
#define OVALIS_PRIVATE_KEY_WORDS {host_private}
#define OVALIS_PUBLIC_KEY_WORDS {host_public}
#define ovalis_rsa_private_key ovalis_private_key
#define ovalis_rsa_public_key ovalis_public_key
#define OVALIS_MAX_RSA_BITS 8192
#else
#define OVALIS_PRIVATE_KEY_WORDS {private}
#define OVALIS_PUBLIC_KEY_WORDS {public}
// On bare metal RSA keys are types of their own. The CMake targets say how large the library's are.
#ifdef OVALIS_BUILT_MAX_RSA_BITS
#define OVALIS_MAX_RSA_BITS ((OVALIS_BUILT_MAX_RSA_BITS + 1023) / 1024 * 1024)
#else
#define OVALIS_MAX_RSA_BITS 8192
#endif
typedef struct {{
    uint64_t opaque[OVALIS_MAX_RSA_BITS / 32 * 5 + 120];
}} ovalis_rsa_private_key;
typedef struct {{
    uint64_t opaque[OVALIS_MAX_RSA_BITS / 32 + 40];
}} ovalis_rsa_public_key;
#endif

// The signature algorithms, as flags. Without one, the key's curve decides."
    );
    for (index, (name, _)) in SignatureAlgorithm::ALL.iter().enumerate() {
        let name = identifier(name).to_uppercase();
        text += &format!("\n#define OVALIS_{name} {}", FIRST_ALGORITHM << index);
    }
    text
}

/// cbindgen does not see functions that a macro writes. The suite compares these with the library's.
fn catalog() -> String {
    let declare = |kind: &str, name: &str, comment: &str| {
        format!("const ovalis_{kind} *ovalis_{kind}_{}(void); // {comment}\n", identifier(name))
    };
    let mut text =
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n// The hash functions.\n".to_owned();
    text.extend(ovalis::Hash::ALL.iter().map(|hash| declare("hash", hash.name(), hash.name())));
    text += "\n// The encryption schemes.\n";
    for preset in ovalis::ecies::PRESETS {
        text += &declare("scheme", preset.name, preset.summary);
    }
    for (name, scheme) in Scheme::all() {
        text += &match scheme {
            Scheme::Hpke(None) => declare("scheme", &name, "RFC 9180, at the key's strength"),
            Scheme::Hpke(Some(_)) => declare("scheme", &name, "RFC 9180"),
            _ => continue,
        };
    }
    text += "\n// The curves.\n";
    for entry in ovalis_gen::entries() {
        let names = [&[entry.name], entry.aliases].concat().join(", ");
        text.extend(entry.statics.iter().map(|name| declare("curve", name, &names)));
    }
    text + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif"
}

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    config.after_includes = Some(format!("\n{}\n{}\n\n{}", version(), statuses(), constants()));
    config.trailer = Some(catalog());
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);

    let path = root.join("include/ovalis.h");
    if env::var_os("OVALIS_UPDATE").is_some() {
        fs::write(&path, &header).unwrap();
    }
    let is_current = fs::read(&path).unwrap() == header;
    assert!(is_current, "{path:?} is stale: run `OVALIS_UPDATE=1 cargo test` in bindings/c");
}
