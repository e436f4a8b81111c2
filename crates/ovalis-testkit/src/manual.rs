//! The Rust examples of the manual, as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(#[doc = include_str!(concat!("../../../", $path))] mod $name {})*
    };
}

pages! {
    readme: "README.md",
    arithmetic: "docs/arithmetic.md",
    batches: "docs/batches.md",
    add_a_curve: "docs/guides/add-a-curve.md",
    coprocessor: "docs/guides/coprocessor.md",
    microcontroller: "docs/guides/microcontroller.md",
    read_ecies: "docs/guides/read-ecies.md",
    verify_a_card: "docs/guides/verify-a-card.md",
    write_a_protocol: "docs/guides/write-a-protocol.md",
}
