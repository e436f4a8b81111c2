//! Errors that quote nothing from a file, which may be a key that was given by mistake.

/// The messages in which serde shows the name or value that it met, before what it expected.
const QUOTING: [&str; 4] = ["invalid type", "invalid value", "unknown field", "unknown variant"];

/// A message of serde's, without the content that it quotes.
pub fn without_content(message: &str) -> String {
    let Some(kind) = QUOTING.into_iter().find(|kind| message.starts_with(kind)) else {
        return message.into();
    };
    // The content may hold these words too, so only their last occurrence is serde's.
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("{kind}, expected {expected}"),
        None => kind.into(),
    }
}
