//! The names that generated source may give an array or a class.

use crate::error::invalid;
use crate::text::excerpt;
use crate::{Format, Result};

/// The keywords of C23 and C++23, since either may include the file, and what GCC and Clang define
/// or demand of a program.
const C: &str = "NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern false \
    float for friend goto i386 if inline int linux long main mutable namespace new noexcept not \
    not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires \
    restrict return short signed sizeof static static_assert static_cast std struct switch template \
    this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix \
    unsigned using virtual void volatile while xor xor_eq";

/// The keywords and literals of Java, the words that cannot name a class, and what ours import.
const JAVA: &str = "abstract assert boolean break byte case catch char class const continue default \
    do double else enum extends false final finally float for goto if implements import instanceof \
    int interface long native new null package permits private protected public record return \
    sealed short static strictfp super switch synchronized this throw throws transient true try var \
    void volatile while yield ECKey ECPrivateKey ECPublicKey RSAPrivateCrtKey RSAPublicKey";

/// The name, if the source compiles with it. Rust's is put in capitals, which no keyword has.
pub fn check(name: &str, format: Format) -> Result<&str> {
    let fault = |cause| Err(invalid("name", format_args!("\"{}\" {cause}", excerpt(name))));
    let is_sound = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_in = |words: &str| words.split_whitespace().any(|word| word == name);
    match format {
        _ if !is_sound => fault("is not a letter and then letters, digits or _"),
        Format::C if is_in(C) || is_from_a_header(name) => fault("is reserved in C or C++"),
        Format::JavaCard if is_in(JAVA) => fault("is reserved in Java"),
        _ => Ok(name),
    }
}

/// The types and limits of `stdint.h` and `stddef.h` (C23, sections 7.21 and 7.22).
fn is_from_a_header(name: &str) -> bool {
    let has = |starts: &[&str], ends: &[&str]| {
        starts.iter().any(|start| name.starts_with(start))
            && ends.iter().any(|end| name.ends_with(end))
    };
    has(&["int", "uint", "char", "ptrdiff", "size", "wchar"], &["_t"])
        || has(
            &["INT", "UINT", "PTRDIFF", "SIG_ATOMIC", "SIZE", "WCHAR", "WINT"],
            &["_MIN", "_MAX", "_WIDTH"],
        )
}
