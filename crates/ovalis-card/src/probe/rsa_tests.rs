//! What is tried at each size of RSA.

use ovalis::rsa::{PublicKey, SecretKey};
use ovalis::{OsRng, Policy};

use super::applet::{Applet, Request, confirm, random};
use crate::Result;

const GENERATE: u8 = 0x20;
const PUBLIC: u8 = 0x21;
const PRIVATE_CRT: u8 = 0x22;
const PRIVATE_PLAIN: u8 = 0x23;

// The parts of a key. The five for the Chinese remainder theorem are in a row.
const PUBLIC_MODULUS: u8 = 0;
const FIRST_CRT_PART: u8 = 1;
const PRIVATE_MODULUS: u8 = 6;
const PRIVATE_EXPONENT: u8 = 7;

const EXPONENT: [u8; 3] = [1, 0, 1];

#[derive(Clone, Copy)]
pub enum RsaTest {
    Public,
    PrivateCrt,
    PrivatePlain,
    Keygen,
}

impl RsaTest {
    pub const ALL: [Self; 4] = [Self::Public, Self::PrivateCrt, Self::PrivatePlain, Self::Keygen];

    /// The operation's name in records, and its variant.
    pub fn title(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Public => ("encrypt", None),
            Self::PrivateCrt => ("decrypt", Some("crt")),
            Self::PrivatePlain => ("decrypt", Some("no-crt")),
            Self::Keygen => ("keygen", Some("crt")),
        }
    }

    /// Runs the test, and returns the request to time. `kept` holds the last key that the host
    /// generated, which is used again if it has this size.
    pub fn run(
        self,
        applet: &mut Applet,
        bits: u16,
        kept: &mut Option<SecretKey>,
    ) -> Result<Request> {
        applet.set_rsa_size(bits)?;
        let len = usize::from(bits).div_ceil(8);
        // A block that starts with 01 is less than any modulus of this size.
        let block = [vec![1], random(len - 1)?].concat();
        if let Self::Keygen = self {
            return keygen(applet, bits, &block);
        }
        let key = match kept {
            Some(key) if key.public_key().bits() == usize::from(bits) => key,
            _ => kept.insert(SecretKey::generate_with(
                bits.into(),
                &mut OsRng,
                Policy::Legacy,
                &mut |_| (),
            )?),
        };
        let (public, secret) = (key.public_key(), key.components());
        let encrypted = public.raw(&block)?;
        let (operation, input, expected) = match self {
            Self::PrivateCrt => {
                let parts = [&secret.p, &secret.q, &secret.dp, &secret.dq, &secret.q_inverse];
                for (part, number) in (FIRST_CRT_PART..).zip(parts) {
                    applet.load_rsa_part(part, &resized(number, len / 2))?;
                }
                (PRIVATE_CRT, &encrypted[..], &block[..])
            }
            Self::PrivatePlain => {
                applet.load_rsa_part(PRIVATE_MODULUS, &public.modulus())?;
                applet.load_rsa_part(PRIVATE_EXPONENT, &resized(&secret.d, len))?;
                (PRIVATE_PLAIN, &encrypted[..], &block[..])
            }
            _ => {
                applet.load_rsa_part(PUBLIC_MODULUS, &public.modulus())?;
                (PUBLIC, &block[..], &encrypted[..])
            }
        };
        let request = Request::new(operation, 0, &[input]);
        confirm(digits(&applet.run(&request)?) == digits(expected)).map(|()| request)
    }
}

/// Tests key generation: the card must decrypt what the host encrypts to its new modulus.
fn keygen(applet: &mut Applet, bits: u16, block: &[u8]) -> Result<Request> {
    let request = Request::new(GENERATE, 0, &[]);
    let public = PublicKey::new(&applet.run(&request)?, &EXPONENT).ok();
    let encrypted =
        public.filter(|key| key.bits() == usize::from(bits)).and_then(|key| key.raw(block).ok());
    confirm(match encrypted {
        Some(encrypted) => {
            digits(&applet.run(&Request::new(PRIVATE_CRT, 0, &[&encrypted]))?) == block
        }
        None => false,
    })?;
    Ok(request)
}

/// The number without its leading zeros, which some cards keep and others drop.
fn digits(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|&&byte| byte == 0).count()..]
}

fn resized(number: &[u8], len: usize) -> Vec<u8> {
    let digits = digits(number);
    [&vec![0; len.saturating_sub(digits.len())], digits].concat()
}
