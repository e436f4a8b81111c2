//! The client of the probe applet.

use std::time::Duration;

use ovalis::rand_core::TryRng;
use ovalis::{Curve, OsRng, SecretKey};

use crate::{Buffer, Channel, Command, Error, Result, Status, curve};

const AID: &[u8] = b"\xf0OVAL\x05\x01";
const DESCRIBE: u8 = 0x30;
const LOAD_CURVE: u8 = 0x40;
const LOAD_CURVE_KEY: u8 = 0x46;
const SET_RSA_SIZE: u8 = 0x48;
const LOAD_RSA_PART: u8 = 0x4a;
const RUN: u8 = 0x4c;
const EMPTY_LOOP: u8 = 0x80;

/// An operation of the applet, with its algorithm's number and its operands.
pub struct Request {
    operation: u8,
    data: Vec<u8>,
}

impl Request {
    pub fn new(operation: u8, algorithm: u8, operands: &[&[u8]]) -> Self {
        Self { operation, data: [vec![algorithm], operands.concat()].concat() }
    }
}

/// What the probe applet reports about its card. An amount of memory above 32,767 is reported as
/// 32,767.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The API's version, of which a card gives only two parts.
    pub java_card: String,
    /// Whether the card takes memory back.
    pub frees_objects: bool,
    /// Free storage, in bytes.
    pub free_persistent: u16,
    /// Free RAM, in bytes.
    pub free_ram: u16,
}

pub struct Applet<'c> {
    pub channel: &'c mut Channel,
    /// The last curve that the card refused, and its status. The curve is not sent again, since
    /// each attempt may allocate memory that the card can never free.
    refused: Option<(Curve, Status)>,
}

impl<'c> Applet<'c> {
    pub fn new(channel: &'c mut Channel) -> Self {
        Self { channel, refused: None }
    }

    pub fn select(&mut self) -> Result<Description> {
        if !self.channel.select(AID)? {
            return Err(Error::NoApplet("probe"));
        }
        self.refused = None;
        self.describe()
    }

    pub fn is_selected(&mut self) -> bool {
        self.describe().is_ok()
    }

    fn describe(&mut self) -> Result<Description> {
        let reply = self.channel.send(Command::new([0x80, DESCRIBE, 0, 0], &[]).with_reply())?;
        let [1, frees, major, minor, a, b, c, d, ..] = reply[..] else {
            return Err(Error::BadReply("its description is malformed, or from a later release"));
        };
        Ok(Description {
            java_card: format!("{major}.{minor}"),
            frees_objects: frees != 0,
            free_persistent: u16::from_be_bytes([a, b]),
            free_ram: u16::from_be_bytes([c, d]),
        })
    }

    pub fn load_curve(&mut self, curve: &Curve) -> Result<()> {
        if let Some((_, status)) = self.refused.as_ref().filter(|(refused, _)| refused == curve) {
            return Err(Error::Refused(*status));
        }
        let loaded =
            self.channel.send(Command::new([0x80, LOAD_CURVE, 0, 0], &curve::encode(curve)?));
        if let Err(Error::Refused(status)) = loaded {
            self.refused = Some((curve.clone(), status));
        }
        loaded.map(drop)
    }

    pub fn load_key(&mut self, key: &SecretKey) -> Result<()> {
        let data = [&key.to_bytes()[..], &key.public_key()?.to_sec1()].concat();
        self.channel.send(Command::new([0x80, LOAD_CURVE_KEY, 0, 0], &data).secret()).map(drop)
    }

    pub fn set_rsa_size(&mut self, bits: u16) -> Result<()> {
        self.channel.send(Command::new([0x80, SET_RSA_SIZE, 0, 0], &bits.to_be_bytes())).map(drop)
    }

    pub fn load_rsa_part(&mut self, part: u8, number: &[u8]) -> Result<()> {
        self.channel.send(Command::new([0x80, LOAD_RSA_PART, part, 0], number).secret()).map(drop)
    }

    /// Runs the operation once, and gives its result.
    pub fn run(&mut self, request: &Request) -> Result<Buffer> {
        self.channel.send(run_command(request, 1))
    }

    /// As [`run`](Self::run), for a result that a trace must not show.
    pub fn run_secretly(&mut self, request: &Request) -> Result<Buffer> {
        self.channel.send(run_command(request, 1).secret())
    }

    /// Runs the operation once, and fails unless it gives this result.
    pub fn expect(&mut self, request: Request, expected: &[u8]) -> Result<Request> {
        confirm(*self.run(&request)? == expected).map(|()| request)
    }

    /// The time of a whole command that runs a loop of up to 127 rounds.
    pub fn time(&mut self, request: &Request, count: u8, is_full: bool) -> Result<Duration> {
        self.channel
            .send(run_command(request, if is_full { count } else { count | EMPTY_LOOP }))?;
        Ok(self.channel.elapsed())
    }
}

fn run_command(request: &Request, p2: u8) -> Command<'_> {
    Command::new([0x80, RUN, request.operation, p2], &request.data).with_reply()
}

pub fn confirm(is_right: bool) -> Result<()> {
    if is_right { Ok(()) } else { Err(Error::BadReply("it is not the host's answer")) }
}

pub fn random(len: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    let filled = OsRng.try_fill_bytes(&mut bytes);
    filled.map_err(|cause| Error::Platform(format!("no randomness: {cause}")))?;
    Ok(bytes)
}
