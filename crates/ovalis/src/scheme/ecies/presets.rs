//! The named dialects. `docs/ecies.md` says how each was confirmed.

use super::{Binding, Dialect, Iv, LabelLength, Mac, PointForm, Shared};
use crate::kdf::Kdf;
use crate::{Cipher, Hash};

/// A dialect with a name.
#[derive(Debug)]
#[non_exhaustive]
pub struct Preset {
    /// What the command calls it.
    pub name: &'static str,
    /// Who speaks it.
    pub summary: &'static str,
    /// The dialect.
    pub dialect: Dialect,
}

macro_rules! presets {
    ($($constant:ident, $name:literal, $summary:literal, $dialect:expr;)*) => {
        impl Dialect {
            $(
                #[doc = concat!("`", $name, "`: ", $summary, ".")]
                pub const $constant: Self = $dialect;
            )*
        }

        /// Every preset, the default first. A program that names this links every cipher.
        pub static PRESETS: &[Preset] =
            &[$(Preset { name: $name, summary: $summary, dialect: Dialect::$constant }),*];
    };
}

const SHA256: Mac = Mac::new(Hash::SHA256);
const SHA256_128: Mac = Mac { key_len: 16, ..SHA256 };
const SHA1_128: Mac = Mac { key_len: 16, ..Mac::new(Hash::SHA1) };

const fn key_first(mac: Mac) -> Mac {
    Mac { key_first: true, ..mac }
}

const fn with_length(mac: Mac) -> Mac {
    Mac { label_length: LabelLength::Bits, ..mac }
}

presets! {
    MODERN, "modern", "ISO 18033-2 with KDF2, SHA-256, AES-128-CBC and HMAC; a Java Card 3.0.4 can run it",
    Dialect {
        point: PointForm::Uncompressed,
        hashed_point: None,
        cofactor: false,
        shared: Shared::X,
        binding: Binding::Secret,
        kdf: Kdf::X963,
        hash: Hash::SHA256,
        cipher: Cipher::AES_128_CBC,
        large_curve_cipher: None,
        padding: true,
        iv: Iv::Zero,
        mac: Some(with_length(SHA256)),
        tag_first: false,
        key_id: false,
        fixed_len: None,
    };
    JAVA_CARD, "java-card", "the suite of the Java Card ECIES paper: SHA-1 and two-key triple DES, unpadded",
    Dialect {
        shared: Shared::HashedX(Hash::SHA1),
        kdf: Kdf::Kdf1,
        hash: Hash::SHA1,
        cipher: Cipher::DES_EDE_CBC,
        padding: false,
        mac: Some(with_length(Mac::new(Hash::SHA1))),
        ..Dialect::MODERN
    };

    X963, "x963", "ANSI X9.63 with SHA-256, which is also SEC 1's compatibility mode",
    Dialect { binding: Binding::None, cipher: Cipher::XOR, mac: Some(SHA256), ..Dialect::MODERN };
    X963_SHA1, "x963-sha1", "ANSI X9.63 with SHA-1, as in the examples of GEC 2",
    Dialect { hash: Hash::SHA1, mac: Some(Mac::new(Hash::SHA1)), ..Dialect::X963 };
    SEC1, "sec1", "SEC 1 v2 with SHA-256 and XOR",
    Dialect { mac: Some(key_first(SHA256)), ..Dialect::X963 };
    SEC1_AES_CBC, "sec1-aes-cbc", "SEC 1 v2 with SHA-256 and AES-128-CBC",
    Dialect { cipher: Cipher::AES_128_CBC, ..Dialect::X963 };
    IEEE_1363A, "ieee-1363a", "IEEE 1363a in DHAES mode, with SHA-256 and XOR",
    Dialect { cipher: Cipher::XOR, mac: Some(key_first(with_length(SHA256))), ..Dialect::MODERN };
    ISO_18033_2, "iso-18033-2", "ISO 18033-2 with KDF1, SHA-256 and DEM1 on AES-128",
    Dialect { kdf: Kdf::Kdf1, ..Dialect::MODERN };

    BC, "bc", "Bouncy Castle's ECIES",
    Dialect { hash: Hash::SHA1, mac: Some(key_first(with_length(SHA1_128))), ..Dialect::IEEE_1363A };
    BC_SHA256, "bc-sha256", "Bouncy Castle's ECIESwithSHA256, with a 256-bit MAC key",
    Dialect::IEEE_1363A;
    BC_SHA256_MAC128, "bc-sha256-mac128", "Bouncy Castle's ECIESwithSHA256, with a 128-bit MAC key",
    Dialect { mac: Some(key_first(with_length(SHA256_128))), ..Dialect::BC_SHA256 };
    BC_AES_CBC, "bc-aes-cbc", "Bouncy Castle's ECIESwithAES-CBC, with two 128-bit keys",
    Dialect { hash: Hash::SHA1, iv: Iv::Given, mac: Some(with_length(SHA1_128)), ..Dialect::MODERN };
    BC_SHA256_AES_CBC, "bc-sha256-aes-cbc", "Bouncy Castle's ECIESwithSHA256andAES-CBC, with two 256-bit keys",
    Dialect { cipher: Cipher::AES_256_CBC, iv: Iv::Given, ..Dialect::MODERN };
    BOTAN, "botan", "Botan with KDF2(SHA-256), AES-128/CBC, and HMAC(SHA-256) under a 16-byte key",
    Dialect { iv: Iv::Given, mac: Some(SHA256_128), ..Dialect::MODERN };
    BOTAN_SINGLE_HASH, "botan-single-hash", "Botan as above, in SINGLE_HASH_MODE",
    Dialect { binding: Binding::None, ..Dialect::BOTAN };
    BOTAN_KDF1_SHA1, "botan-kdf1-sha1", "Botan as above, with KDF1-18033(SHA-1)",
    Dialect { kdf: Kdf::Kdf1, hash: Hash::SHA1, ..Dialect::BOTAN };
    CRYPTOPP, "cryptopp", "Crypto++'s ECIES, which has the bytes of Bouncy Castle's",
    Dialect::BC;
    CRYPTOPP_P1363, "cryptopp-p1363", "Crypto++'s ECIES_P1363",
    Dialect { mac: Some(SHA1_128), ..Dialect::X963_SHA1 };

    APPLE, "apple", "Apple's SecKey, VariableIVX963SHA256AESGCM",
    Dialect {
        binding: Binding::Info,
        cipher: Cipher::AES_128_GCM_IV16,
        large_curve_cipher: Some(Cipher::AES_256_GCM_IV16),
        iv: Iv::Derived,
        mac: None,
        ..Dialect::MODERN
    };
    APPLE_ZERO_IV, "apple-zero-iv", "Apple's SecKey, the older X963SHA256AESGCM",
    Dialect { iv: Iv::Zero, ..Dialect::APPLE };
    GETH, "geth", "go-ethereum",
    Dialect {
        kdf: Kdf::OneStep,
        cipher: Cipher::AES_128_CTR,
        iv: Iv::Random,
        mac: Some(Mac { key_hashed: true, ..SHA256_128 }),
        ..Dialect::X963
    };
    ECIESPY, "eciespy", "eciespy and eciesjs with their default options",
    Dialect {
        hashed_point: Some(PointForm::Uncompressed),
        shared: Shared::Point(PointForm::Uncompressed),
        kdf: Kdf::Hkdf,
        cipher: Cipher::AES_256_GCM_IV16,
        iv: Iv::Random,
        mac: None,
        tag_first: true,
        ..Dialect::MODERN
    };
    TINK, "tink", "Tink's ECIES with HKDF-SHA-256 and AES-128-GCM",
    Dialect {
        kdf: Kdf::Hkdf,
        cipher: Cipher::AES_128_GCM,
        iv: Iv::Random,
        mac: None,
        key_id: true,
        ..Dialect::MODERN
    };
    TINK_CTR_HMAC, "tink-ctr-hmac", "Tink's ECIES with HKDF-SHA-256, AES-128-CTR and HMAC",
    Dialect {
        cipher: Cipher::AES_128_CTR,
        mac: Some(with_length(Mac { tag_len: 16, ..SHA256 })),
        ..Dialect::TINK
    };

    SUCI_A, "suci-a", "3GPP TS 33.501's profile A, for X25519 keys",
    Dialect::SUCI_B;
    SUCI_B, "suci-b", "3GPP TS 33.501's profile B, for P-256 keys",
    Dialect {
        point: PointForm::Compressed,
        binding: Binding::Info,
        cipher: Cipher::AES_128_CTR32,
        iv: Iv::Derived,
        mac: Some(Mac { tag_len: 8, ..SHA256 }),
        ..Dialect::MODERN
    };
    IEEE_1609_2, "ieee-1609.2", "IEEE 1609.2's wrapping of a 16-byte key, with P1 as the info",
    Dialect {
        point: PointForm::Compressed,
        mac: Some(Mac { tag_len: 16, ..SHA256 }),
        fixed_len: Some(16),
        ..Dialect::X963
    };
}
