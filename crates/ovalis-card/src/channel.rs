//! Sends a command of any length as APDUs, and gathers its reply (ISO/IEC 7816-4). This handles
//! command chaining, extended lengths, and the status words 61xx (more data waits) and 6Cxx (send
//! it again with this Le).

use std::time::Duration;

use crate::{Buffer, Error, Protocol, Reader, Result, Status};

const SHORT_DATA: usize = 255;
const EXTENDED_DATA: usize = 32767;
const CHAINING: u8 = 0x10;
const GET_RESPONSE: u8 = 0xc0;

/// The limits of one reply, far above what an applet here sends.
const MAX_REPLY: usize = 8192;
const MAX_PIECES: usize = 256;

/// A command of any length.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    header: [u8; 4],
    data: &'a [u8],
    has_reply: bool,
    is_secret: bool,
}

impl<'a> Command<'a> {
    /// A command with this header (CLA, INS, P1 and P2) and data, which expects no data in reply.
    pub fn new(header: [u8; 4], data: &'a [u8]) -> Self {
        Self { header, data, has_reply: false, is_secret: false }
    }

    /// Marks the command as expecting data in reply. Only such a command is sent a second time if
    /// the card answers 6Cxx.
    pub fn with_reply(self) -> Self {
        Self { has_reply: true, ..self }
    }

    /// Marks the command as secret: a trace hides its data and its reply's, and their lengths.
    pub fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }
}

type Trace = Box<dyn FnMut(&str)>;

/// A connection to a card, which sends whole commands and returns whole replies.
pub struct Channel {
    reader: Box<dyn Reader>,
    trace: Option<Trace>,
    is_extended: bool,
    elapsed: Duration,
}

impl Channel {
    /// A channel that uses short APDUs, which every card and reader takes.
    pub fn new(reader: impl Reader + 'static) -> Self {
        Self { reader: Box::new(reader), trace: None, is_extended: false, elapsed: Duration::ZERO }
    }

    /// Gives `trace` a line for each APDU and each reply.
    pub fn with_trace(self, trace: impl FnMut(&str) + 'static) -> Self {
        Self { trace: Some(Box::new(trace)), ..self }
    }

    /// Under T=1, sends long data in an extended APDU and not in a chain.
    pub fn with_extended_apdus(self) -> Self {
        Self { is_extended: true, ..self }
    }

    /// The reader.
    pub fn reader(&self) -> &dyn Reader {
        &*self.reader
    }

    /// Whether the card is known to be simulated: it is a [`Simulator`](crate::Simulator), or is in
    /// the virtual reader of vpcd.
    pub fn is_simulated(&self) -> bool {
        let is_ours = self.reader.atr().windows(10).any(|bytes| bytes == b"Ovalis sim");
        is_ours || self.reader.name().starts_with("Virtual PCD")
    }

    pub(crate) fn reconnect(&mut self) -> Result<()> {
        self.reader.reconnect()
    }

    /// How long the last command's exchanges took.
    pub(crate) fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Selects an applet, and says whether the card has it.
    pub fn select(&mut self, aid: &[u8]) -> Result<bool> {
        match self.send(Command::new([0x00, 0xa4, 0x04, 0x00], aid)) {
            Ok(_) => Ok(true),
            // A card that lacks the applet passes the command to the one that is selected, so the
            // refusal can have any status.
            Err(Error::Refused(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Sends the command, and returns the reply's data. Any status but 9000 is [`Error::Refused`].
    pub fn send(&mut self, command: Command) -> Result<Buffer> {
        self.elapsed = Duration::ZERO;
        let is_extended = self.is_extended && self.reader.protocol() == Protocol::T1;
        let room = if is_extended { EXTENDED_DATA } else { SHORT_DATA };
        let mut last = command;
        while last.data.len() > room {
            let mut link = Command { has_reply: false, ..last };
            (link.data, last.data) = last.data.split_at(room);
            link.header[0] |= CHAINING;
            require_ok(self.exchange(link, 0)?.1)?;
        }

        // Allocate the whole capacity now. A buffer that grows could leave a copy of a secret in
        // freed memory.
        let mut reply = Buffer::new(Vec::with_capacity(MAX_REPLY));
        let (mut piece, mut status) = self.ask(last, 0)?;
        for _ in 0..MAX_PIECES {
            if reply.len() + piece.len() > MAX_REPLY {
                break;
            }
            reply.extend_from_slice(&piece);
            let [0x61, waiting] = status.0.to_be_bytes() else {
                return require_ok(status).map(|()| reply);
            };
            (piece, status) = self.get_response(command, waiting)?;
        }
        Err(Error::BadReply("it does not end"))
    }

    /// Fetches the data that waits after a 61xx. Some cards want GET RESPONSE with the class byte
    /// of the original command in place of ISO's 00, so both are tried.
    fn get_response(&mut self, command: Command, waiting: u8) -> Result<(Buffer, Status)> {
        let with_class = |class| Command {
            header: [class, GET_RESPONSE, 0, 0],
            data: &[],
            has_reply: true,
            is_secret: command.is_secret,
        };
        match self.ask(with_class(0), waiting)? {
            (_, Status::WRONG_CLASS) => self.ask(with_class(command.header[0]), waiting),
            answer => Ok(answer),
        }
    }

    /// Sends one APDU. If the card answers 6Cxx, sends it again with xx as Le.
    fn ask(&mut self, command: Command, le: u8) -> Result<(Buffer, Status)> {
        let answer = self.exchange(command, le)?;
        match answer.1.0.to_be_bytes() {
            [0x6c, wanted] if self.has_le(command) => self.exchange(command, wanted),
            _ => Ok(answer),
        }
    }

    /// Whether the APDU ends with Le. Under T=0 one that has data cannot, and the card announces
    /// its reply with 61xx instead.
    fn has_le(&self, command: Command) -> bool {
        command.has_reply && (command.data.is_empty() || self.reader.protocol() == Protocol::T1)
    }

    fn exchange(&mut self, command: Command, le: u8) -> Result<(Buffer, Status)> {
        let [high, low] = (command.data.len() as u16).to_be_bytes();
        let (lc, le): (&[u8], &[u8]) = match command.data.len() {
            0 => (&[], &[le]),
            1..=SHORT_DATA => (&[low], &[le]),
            _ => (&[0, high, low], &[0, le]),
        };
        let le = if self.has_le(command) { le } else { &[] };
        let apdu = Buffer::new([&command.header, lc, command.data, le].concat());
        let hidden = if command.is_secret { lc.len() + command.data.len() } else { 0 };
        self.log('>', &apdu, 4..4 + hidden);

        let start = self.reader.now();
        let mut reply = self.reader.transmit(&apdu)?;
        self.elapsed += self.reader.now().saturating_sub(start);

        let Some((data, &status)) = reply.split_last_chunk() else {
            return Err(Error::BadReply("it has no status word"));
        };
        let len = data.len();
        self.log('<', &reply, 0..if command.is_secret { len } else { 0 });
        reply.truncate(len);
        Ok((reply, Status(u16::from_be_bytes(status))))
    }

    fn log(&mut self, direction: char, bytes: &[u8], hidden: std::ops::Range<usize>) {
        if let Some(trace) = &mut self.trace {
            let mask = if hidden.is_empty() { "" } else { "[hidden]" };
            let [before, after] =
                [&bytes[..hidden.start], &bytes[hidden.end..]].map(hex::encode_upper);
            trace(&format!("{direction} {before}{mask}{after}"));
        }
    }
}

fn require_ok(status: Status) -> Result<()> {
    if status == Status::OK { Ok(()) } else { Err(Error::Refused(status)) }
}
