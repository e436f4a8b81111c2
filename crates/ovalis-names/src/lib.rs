//! The rule for comparing names that people type: only the letters and digits count, in either case.
//!
//! ```
//! assert!(ovalis_names::same("SHA-512/256", "sha512_256"));
//! assert!(ovalis_names::same(" P\u{2013}256", "p256"));
//! assert!(!ovalis_names::same("P-256", "P-25"));
//! assert_eq!(String::from_iter(ovalis_names::fold("Crypto++ + AES")), "cryptoppaes");
//! ```
//!
//! This is a crate of its own so that build scripts can use it without compiling the library.

#![no_std]

/// The letters and digits of a name, with A to Z in lower case.
///
/// `++` becomes `pp`, as in the usual spelling of Crypto++. A single `+` is punctuation.
pub fn fold(name: &str) -> impl Iterator<Item = char> + Clone {
    name.char_indices().filter_map(|(at, c)| {
        let is_plus = |at: usize| name.as_bytes().get(at) == Some(&b'+');
        if c == '+' && (is_plus(at + 1) || is_plus(at.wrapping_sub(1))) {
            Some('p')
        } else {
            c.is_alphanumeric().then(|| c.to_ascii_lowercase())
        }
    })
}

/// Whether the two are spellings of one name.
pub fn same(a: &str, b: &str) -> bool {
    fold(a).eq(fold(b))
}
