//! The client of the ECIES applets.

use ovalis::ecies::{Dialect, Ecies};
use ovalis::{Curve, DecryptionFault, Policy, PublicKey};

use crate::{Buffer, Channel, Command, Error, Result, Status, curve};

/// The applets' identifiers in order of preference: the modern one, then the one for old cards.
const AIDS: [&[u8]; 2] = [b"\xf0OVAL\x04\x01", b"\xf0OVAL\x03\x01"];
const PIN_LEN: std::ops::RangeInclusive<usize> = 4..=64;

const VERIFY: u8 = 0x20;
const GET_STATE: u8 = 0x30;
const GET_CURVE: u8 = 0x32;
const GET_PUBLIC_KEY: u8 = 0x34;
const GENERATE: u8 = 0x36;
const LOAD_CURVE: u8 = 0x40;
const ENCRYPT: u8 = 0x42;
const DECRYPT: u8 = 0x44;

/// A suite that a card can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suite {
    /// The suite of Gayoso Martínez, Hernández Encinas and Sánchez Ávila: SHA-1 and two-key triple
    /// DES, for plaintexts of whole 8-byte blocks.
    JavaCard = 1,
    /// SHA-256 and AES-128.
    Modern = 2,
}

impl Suite {
    /// The same suite for the host library.
    pub fn dialect(self) -> &'static Dialect {
        match self {
            Self::JavaCard => &Dialect::JAVA_CARD,
            Self::Modern => &Dialect::MODERN,
        }
    }

    /// The dialect's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::JavaCard => "java-card",
            Self::Modern => "modern",
        }
    }
}

/// The state that an ECIES applet reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The suites that it runs.
    pub suites: Vec<Suite>,
    /// The curve that is loaded.
    pub curve: Option<Curve>,
    /// Whether it has a key on that curve.
    pub has_key: bool,
    /// How many wrong PINs in a row block it.
    pub tries_left: u8,
    /// Whether it checks points itself, or was installed to trust the platform.
    pub checks_points: bool,
    /// The length of the longest plaintext.
    pub max_plaintext: usize,
}

/// A card's ECIES applet, selected.
pub struct EciesCard<'c> {
    channel: &'c mut Channel,
    state: State,
    allows_key_loss: bool,
}

fn command(ins: u8, p1: u8, data: &[u8]) -> Command<'_> {
    Command::new([0x80, ins, p1, 0], data)
}

fn read_state(channel: &mut Channel) -> Result<State> {
    let reply = channel.send(command(GET_STATE, 0, &[]).with_reply())?;
    let [1, suites, holds @ 0..=2, tries_left, options, high, low, ..] = reply[..] else {
        return Err(Error::BadReply("its state is malformed, or from a later release"));
    };
    let curve = (holds > 0)
        .then(|| curve::decode(&channel.send(command(GET_CURVE, 0, &[]).with_reply())?))
        .transpose()?;
    let has = |suite: &Suite| suites & *suite as u8 != 0;
    Ok(State {
        suites: [Suite::Modern, Suite::JavaCard].into_iter().filter(has).collect(),
        curve,
        has_key: holds == 2,
        tries_left,
        checks_points: options & 1 == 0,
        max_plaintext: u16::from_be_bytes([high, low]).into(),
    })
}

impl<'c> EciesCard<'c> {
    /// Selects the modern applet, or else the one for old cards.
    pub fn select(channel: &'c mut Channel) -> Result<Self> {
        for aid in AIDS {
            if channel.select(aid)? {
                return Ok(Self { state: read_state(channel)?, channel, allows_key_loss: false });
            }
        }
        Err(Error::NoApplet("ECIES"))
    }

    /// The state, as of the last command.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Presents the PIN. It is never sent a second time, so a wrong one costs only one try. The
    /// card stays unlocked until it is reset or the applet is deselected.
    pub fn unlock(&mut self, pin: &[u8]) -> Result<()> {
        if self.state.tries_left == 0 {
            return Err(Error::Refused(Status::PIN_BLOCKED));
        }
        if !PIN_LEN.contains(&pin.len()) {
            return Err(Error::Unsuitable(
                "a PIN has 4 to 64 bytes; this one was not tried".into(),
            ));
        }
        let verdict = self.channel.send(Command::new([0x00, VERIFY, 0, 0], pin).secret());
        if let Err(Error::Refused(Status(word @ 0x63c0..=0x63cf))) = verdict {
            self.state.tries_left = word as u8 & 0xf;
        }
        verdict?;
        self.refresh()
    }

    /// Fails if no ECIES applet can take the curve, or the policy forbids it. It needs no card.
    pub fn check_curve(curve: &Curve, policy: Policy) -> Result<()> {
        curve::encode(curve)?;
        if !curve::has_point_check(curve) {
            return Err(Error::Unsuitable(format!(
                "the applet cannot check points on {}: it needs cofactor 1, or 2 on a binary curve",
                curve::name(curve)
            )));
        }
        Ok(policy.check_curve(curve)?)
    }

    /// Lets [`load_curve`](Self::load_curve) and [`generate_key`](Self::generate_key) **destroy the
    /// card's key**, from now on.
    pub fn allow_key_loss(&mut self) {
        self.allows_key_loss = true;
    }

    /// Fails if the card has a key, and its loss is not allowed. It needs no PIN.
    pub fn check_key_loss(&self) -> Result<()> {
        if self.state.has_key && !self.allows_key_loss { Err(Error::HasKey) } else { Ok(()) }
    }

    /// Loads a curve, which destroys the card's key. It needs the PIN, and if the card has a key,
    /// [`allow_key_loss`](Self::allow_key_loss). If the curve is refused, the card keeps its key.
    pub fn load_curve(&mut self, curve: &Curve, policy: Policy) -> Result<()> {
        Self::check_curve(curve, policy)?;
        // Ask the card again whether it has a key. It may have made one whose reply was lost.
        self.refresh()?;
        self.check_key_loss()?;
        self.change(command(LOAD_CURVE, 0, &curve::encode(curve)?)).map(drop)
    }

    /// Loads the curve, as [`load_curve`](Self::load_curve) does, and makes a key on it.
    pub fn generate_key(&mut self, curve: &Curve, policy: Policy) -> Result<PublicKey> {
        self.load_curve(curve, policy)?;
        let point = self.change(command(GENERATE, 0, &[]).with_reply())?;
        valid_key(curve, &point)
    }

    /// The card's public key.
    pub fn public_key(&mut self) -> Result<PublicKey> {
        let curve = self.key_curve()?;
        valid_key(&curve, &self.channel.send(command(GET_PUBLIC_KEY, 0, &[]).with_reply())?)
    }

    /// Encrypts to a key on the curve that is loaded. It needs no PIN.
    pub fn encrypt(
        &mut self,
        suite: Suite,
        recipient: &PublicKey,
        plaintext: &[u8],
        policy: Policy,
    ) -> Result<Vec<u8>> {
        let curve = recipient.curve();
        self.require(suite)?;
        suite.dialect().check_policy(policy)?;
        policy.check_curve(curve)?;
        if self.state.curve.as_ref() != Some(curve) {
            let loaded = self.state.curve.as_ref().map_or("no curve".into(), curve::name);
            let wanted = curve::name(curve);
            return Err(Error::Unsuitable(format!(
                "the recipient's key is on {wanted}, but the card has {loaded}, and another curve \
                 would destroy its key"
            )));
        }
        if plaintext.len() > self.state.max_plaintext {
            return Err(self.too_long());
        }
        let len = Ecies::new(suite.dialect()).encrypted_len(recipient, plaintext.len())?;
        let data = Buffer::new([&recipient.to_sec1(), plaintext].concat());
        let message =
            self.channel.send(command(ENCRYPT, suite as u8, &data).with_reply().secret())?;
        if message.len() != len {
            return Err(Error::BadReply("the message has the wrong length"));
        }
        valid_key(curve, &message[..curve::point_len(curve)])?;
        Ok(message.to_vec())
    }

    /// Fails if the card has no key, or could not decrypt a message of this length. It needs no PIN.
    pub fn check_message(&self, suite: Suite, message: &[u8]) -> Result<()> {
        self.require(suite)?;
        let lens = self.plaintext_lens(suite, message.len())?;
        if *lens.start() > self.state.max_plaintext { Err(self.too_long()) } else { Ok(()) }
    }

    /// Decrypts with the card's key. It needs the PIN.
    pub fn decrypt(&mut self, suite: Suite, message: &[u8]) -> Result<Buffer> {
        self.check_message(suite, message)?;
        let reply = self.channel.send(command(DECRYPT, suite as u8, message).with_reply().secret());
        let plaintext = reply.map_err(|error| match error {
            Error::Refused(Status::BAD_MESSAGE) => undecryptable(DecryptionFault::Mismatch),
            Error::Refused(Status::BAD_POINT) => undecryptable(DecryptionFault::EphemeralKey),
            other => other,
        })?;
        if !self.plaintext_lens(suite, message.len())?.contains(&plaintext.len()) {
            return Err(Error::BadReply("the plaintext has the wrong length"));
        }
        Ok(plaintext)
    }

    /// The lengths that the plaintext of a message of this length can have.
    fn plaintext_lens(&self, suite: Suite, len: usize) -> Result<std::ops::RangeInclusive<usize>> {
        let overhead =
            curve::point_len(&self.key_curve()?) + suite.dialect().mac.map_or(0, |mac| mac.tag_len);
        match (suite, len.checked_sub(overhead)) {
            (Suite::JavaCard, Some(len)) if len % 8 == 0 => Ok(len..=len),
            (Suite::Modern, Some(len @ 16..)) if len % 16 == 0 => Ok(len - 16..=len - 1),
            _ => Err(undecryptable(DecryptionFault::Length)),
        }
    }

    fn key_curve(&self) -> Result<Curve> {
        let curve = self.state.curve.clone().filter(|_| self.state.has_key);
        curve.ok_or(Error::Refused(Status::NO_KEY))
    }

    fn require(&self, suite: Suite) -> Result<()> {
        if self.state.suites.contains(&suite) {
            return Ok(());
        }
        Err(Error::Unsuitable(format!("this card's applet lacks the {} suite", suite.name())))
    }

    fn too_long(&self) -> Error {
        let limit = self.state.max_plaintext;
        Error::Unsuitable(format!("the card takes plaintexts of up to {limit} bytes"))
    }

    /// Sends a command that changes the applet's state, and reads the state again. A command that
    /// was refused half-way may have changed it too.
    fn change(&mut self, command: Command) -> Result<Buffer> {
        let reply = self.channel.send(command);
        if matches!(reply, Ok(_) | Err(Error::Refused(_))) {
            self.refresh()?;
        }
        reply
    }

    fn refresh(&mut self) -> Result<()> {
        self.state = read_state(self.channel)?;
        Ok(())
    }
}

fn undecryptable(fault: DecryptionFault) -> Error {
    Error::Library(fault.into())
}

fn valid_key(curve: &Curve, point: &[u8]) -> Result<PublicKey> {
    PublicKey::from_sec1(curve.clone(), point)
        .map_err(|_| Error::BadReply("its point is not valid"))
}
