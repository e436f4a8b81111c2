use crate::Status;

/// The result of talking to a card.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What can go wrong with a card or its reader.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The card answered with an error.
    #[error("the card refused: {0}")]
    Refused(Status),
    /// The reader is empty, or the card was pulled.
    #[error("there is no card in the reader")]
    NoCard,
    /// The card was reset, or stopped answering.
    #[error("the card was reset, or stopped answering")]
    Interrupted,
    /// The card does not have this applet.
    #[error("the card has no Ovalis {0} applet; docs/cards-applets.md says how to load it")]
    NoApplet(&'static str),
    /// The card's reply breaks the protocol, or is not a possible answer.
    #[error("the card's reply is wrong: {0}")]
    BadReply(&'static str),
    /// PC/SC or Java is missing or has failed. The text says what to do.
    #[error("{0}")]
    Platform(String),
    /// The request is beyond the card or its applet. The host found that out, and did not send it.
    #[error("{0}")]
    Unsuitable(String),
    /// The command would destroy the card's key, and was not sent.
    #[error("the card has a key already")]
    HasKey,
    /// The plan has this many timings of operations with keys, which would wear a real card's
    /// storage. See [`Plan::allows_wear`](crate::probe::Plan::allows_wear).
    #[error("{0} timings would wear the card out, since each may rewrite a key many times")]
    Wear(usize),
    /// The probe's journal cannot be used.
    #[error("{0}")]
    Journal(String),
    /// An error of the library, such as a message that does not decrypt.
    #[error(transparent)]
    Library(#[from] ovalis::Error),
}
