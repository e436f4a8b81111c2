//! The tests that run on each curve. A test checks the card's answer against the host library, and
//! returns the request so that it can then be timed.

use ovalis::curve::Form;
use ovalis::ecdsa::{Nonce, Signature};
use ovalis::ecies::Ecies;
use ovalis::{Curve, Hash, OsRng, Point, Policy, PublicKey, SecretKey};

use super::applet::{Applet, Request, confirm, random};
use crate::{Error, Result, Suite, curve};

const GENERATE: u8 = 0x10;
const READ_SCALAR: u8 = 0x11;
const SIGN: u8 = 0x12;
const VERIFY: u8 = 0x13;
const DERIVE: u8 = 0x14;
const MULTIPLY: u8 = 0x15;
const MULTIPLY_X: u8 = 0x16;
const ADD: u8 = 0x17;
const NEGATE: u8 = 0x18;
const CHECK_POINT: u8 = 0x19;
const ENCRYPT: u8 = 0x1a;
const DECRYPT: u8 = 0x1b;

/// The paper's grid.
const ECIES_LENGTHS: [usize; 4] = [64, 96, 128, 160];
const ECIES_CURVES: [(Suite, &str); 2] = [
    (Suite::JavaCard, "sect113r1 sect131r1 c2pnb163v1 sect193r1 secp128r1 secp160r1 secp192r1"),
    (Suite::Modern, "secp256r1 secp384r1 secp521r1 brainpoolP256r1 brainpoolP384r1"),
];

/// Java Card's key agreements, by their numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    Dh = 1,
    Dhc = 2,
    DhPlain = 3,
    DhcPlain = 4,
    DhPlainXy = 6,
}

/// A hash function, and the number of ECDSA with it.
type Ecdsa = (Hash, u8);

#[derive(Clone, Copy)]
pub enum CurveTest {
    Keygen,
    Derive(Agreement),
    Sign(Ecdsa),
    Verify(Ecdsa),
    Mul,
    MulX,
    Add,
    Neg,
    PointCheck,
    Encrypt(Suite, usize),
    Decrypt(Suite, usize),
    /// Whether the platform itself refuses a point off the curve.
    OffCurve,
    /// Whether it refuses one on a binary curve, but of twice the order.
    OffSubgroup,
}

impl CurveTest {
    /// The tests for a curve. Those that give the card's platform an invalid point are included
    /// only with `sends_bad_points`.
    pub fn all(curve: &Curve, sends_bad_points: bool) -> Vec<Self> {
        use Agreement::{Dh, DhPlain, DhPlainXy, Dhc, DhcPlain};

        let mut tests = vec![Self::Keygen];
        tests.extend([Dh, Dhc, DhPlain, DhcPlain, DhPlainXy].map(Self::Derive));
        let ecdsa = [(Hash::SHA1, 17), (Hash::SHA256, 33)];
        tests.extend(ecdsa.map(Self::Sign).into_iter().chain(ecdsa.map(Self::Verify)));
        tests.extend([Self::Mul, Self::MulX, Self::Add, Self::Neg]);
        tests.extend(curve::has_point_check(curve).then_some(Self::PointCheck));
        for (suite, names) in ECIES_CURVES {
            if names.split(' ').any(|name| Some(name) == curve.name()) {
                tests.extend(ECIES_LENGTHS.map(|len| Self::Encrypt(suite, len)));
                tests.extend(ECIES_LENGTHS.map(|len| Self::Decrypt(suite, len)));
            }
        }
        if sends_bad_points {
            tests.push(Self::OffCurve);
            tests.extend((curve.parameters().form == Form::Binary).then_some(Self::OffSubgroup));
        }
        tests
    }

    /// The operation's name in records, its variant, and the message's length.
    pub fn title(self) -> (&'static str, Option<&'static str>, Option<usize>) {
        match self {
            Self::Keygen => ("keygen", None, None),
            Self::Derive(agreement) => {
                let names = ["dh", "dhc", "dh-plain", "dhc-plain", "", "dh-plain-xy"];
                ("derive", Some(names[agreement as usize - 1]), None)
            }
            Self::Sign((hash, _)) => ("sign", Some(hash.name()), None),
            Self::Verify((hash, _)) => ("verify", Some(hash.name()), None),
            Self::Mul => ("mul", None, None),
            Self::MulX => ("mul-x", None, None),
            Self::Add => ("add", None, None),
            Self::Neg => ("neg", None, None),
            Self::PointCheck => ("point-check", None, None),
            Self::Encrypt(suite, len) => ("encrypt", Some(suite.name()), Some(len)),
            Self::Decrypt(suite, len) => ("decrypt", Some(suite.name()), Some(len)),
            Self::OffCurve => ("own-check", Some("off-curve"), None),
            Self::OffSubgroup => ("own-check", Some("off-subgroup"), None),
        }
    }

    /// Runs the test, and returns the request to time, if the test has one.
    pub fn run(self, applet: &mut Applet, curve: &Curve) -> Result<Option<Request>> {
        applet.load_curve(curve)?;
        let (key, other) = (new_key(curve)?, new_key(curve)?);
        let point = other.public_key()?;
        let (p, k) = (point.to_sec1(), key.to_bytes());
        let request = match self {
            Self::Keygen => keygen(applet, curve),
            Self::Derive(agreement) => derive(applet, &key, agreement),
            Self::Sign(ecdsa) => sign(applet, &key, ecdsa),
            Self::Verify(ecdsa) => verify(applet, &key, ecdsa),
            Self::Mul => {
                let product = point.point().mul(&k)?.to_sec1();
                applet.expect(Request::new(MULTIPLY, 0, &[&p, &k]), &product)
            }
            Self::MulX => {
                applet.expect(Request::new(MULTIPLY_X, 0, &[&p, &k]), &key.derive(&point)?)
            }
            Self::Add => {
                let q = Point::mul_generator(curve.clone(), &k)?;
                let sum = q.add(point.point())?.to_sec1();
                applet.expect(Request::new(ADD, 0, &[&p, &q.to_sec1()]), &sum)
            }
            Self::Neg => {
                applet.expect(Request::new(NEGATE, 0, &[&p]), &point.point().neg()?.to_sec1())
            }
            Self::PointCheck => applet.expect(Request::new(CHECK_POINT, 0, &[&p]), &[1]),
            Self::Encrypt(suite, len) => encrypt(applet, &key, suite, &random(len)?),
            Self::Decrypt(suite, len) => decrypt(applet, &key, suite, &random(len)?),
            Self::OffCurve => return refuses(applet, &key, &off_curve(&point)).map(|()| None),
            Self::OffSubgroup => {
                return refuses(applet, &key, &off_subgroup(&point)?).map(|()| None);
            }
        };
        request.map(Some)
    }
}

/// A throwaway key. It protects nothing, so legacy curves are allowed.
fn new_key(curve: &Curve) -> Result<SecretKey> {
    Ok(SecretKey::generate_with(curve.clone(), &mut OsRng, Policy::Legacy)?)
}

/// Tests key generation: the public key must match the private one, and the next key must differ.
fn keygen(applet: &mut Applet, curve: &Curve) -> Result<Request> {
    let request = Request::new(GENERATE, 0, &[]);
    let point = applet.run(&request)?;
    let scalar = applet.run_secretly(&Request::new(READ_SCALAR, 0, &[]))?;
    let public = SecretKey::from_bytes(curve.clone(), &scalar).and_then(|key| key.public_key());
    confirm(public.is_ok_and(|public| public.to_sec1()[..] == point[..]))?;
    if applet.run(&request)? == point {
        return Err(Error::BadReply("it makes the same key each time"));
    }
    Ok(request)
}

/// Tests a key agreement twice. The second peer is chosen to give a secret with a leading zero
/// byte, which some cards drop.
fn derive(applet: &mut Applet, key: &SecretKey, agreement: Agreement) -> Result<Request> {
    applet.load_key(key)?;
    let mut trial = |peer: PublicKey| {
        let expected = match agreement {
            Agreement::Dh => Hash::SHA1.digest(&key.derive(&peer)?).to_vec(),
            Agreement::Dhc => Hash::SHA1.digest(&key.derive_cofactor(&peer)?).to_vec(),
            Agreement::DhPlain => key.derive(&peer)?.to_vec(),
            Agreement::DhcPlain => key.derive_cofactor(&peer)?.to_vec(),
            Agreement::DhPlainXy => peer.point().mul(&key.to_bytes())?.to_sec1().to_vec(),
        };
        applet.expect(Request::new(DERIVE, agreement as u8, &[&peer.to_sec1()]), &expected)
    };
    let request = trial(new_key(key.curve())?.public_key()?)?;
    let has_cofactor = matches!(agreement, Agreement::Dhc | Agreement::DhcPlain);
    match trial(peer_for_short_secret(key, has_cofactor)?) {
        Err(Error::BadReply(_)) => {
            Err(Error::BadReply("it fails if the secret starts with a zero"))
        }
        other => other.map(|_| request),
    }
}

/// A peer's key that gives a shared secret with a leading zero byte. With the private key d, it is
/// jG for the least j > 1 at which the x of jdG starts with a zero byte. The cofactor variants use
/// jhdG.
fn peer_for_short_secret(key: &SecretKey, has_cofactor: bool) -> Result<PublicKey> {
    let curve = key.curve();
    let mut step = Point::mul_generator(curve.clone(), &key.to_bytes())?;
    if has_cofactor {
        step = step.mul(&curve.parameters().cofactor.to_be_bytes(2))?;
    }
    let (mut j, mut shared) = (2u32, step.add(&step)?);
    while shared.to_sec1()[1] != 0 {
        (j, shared) = (j + 1, shared.add(&step)?);
    }
    Ok(SecretKey::from_bytes(curve.clone(), &j.to_be_bytes())?.public_key()?)
}

fn sign(applet: &mut Applet, key: &SecretKey, (hash, number): Ecdsa) -> Result<Request> {
    applet.load_key(key)?;
    let message = random(32)?;
    let request = Request::new(SIGN, number, &[&message]);
    let signature = applet.run(&request)?;
    confirm(
        key.public_key()?.verify_prehashed_encoded(&hash.digest(&message), &signature).is_ok(),
    )?;
    Ok(request)
}

/// Tests verification: the card must accept a valid signature, and refuse it for another message.
fn verify(applet: &mut Applet, key: &SecretKey, (hash, number): Ecdsa) -> Result<Request> {
    applet.load_key(key)?;
    let message = random(32)?;
    let signature = Signature::to_der(&key.sign_with(hash, &message, Nonce::deterministic())?);
    let request = applet.expect(Request::new(VERIFY, number, &[&message, &signature]), &[1])?;
    applet.expect(Request::new(VERIFY, number, &[&random(32)?, &signature]), &[0])?;
    Ok(request)
}

fn ecies(suite: Suite) -> Ecies<'static> {
    Ecies::new(suite.dialect()).with_policy(Policy::Legacy)
}

fn encrypt(applet: &mut Applet, key: &SecretKey, suite: Suite, text: &[u8]) -> Result<Request> {
    let request = Request::new(ENCRYPT, suite as u8, &[&key.public_key()?.to_sec1(), text]);
    let opened = ecies(suite).decrypt(key, &applet.run(&request)?);
    confirm(opened.is_ok_and(|opened| *opened == text)).map(|()| request)
}

fn decrypt(applet: &mut Applet, key: &SecretKey, suite: Suite, text: &[u8]) -> Result<Request> {
    applet.load_key(key)?;
    let message = ecies(suite).encrypt(&key.public_key()?, text)?;
    applet.expect(Request::new(DECRYPT, suite as u8, &[&message]), text)
}

/// The point with y changed so that it is off the curve. Only two values of y fit an x, so at least
/// one of two different changes works.
fn off_curve(point: &PublicKey) -> Vec<u8> {
    let mut bytes = point.to_sec1().to_vec();
    let last = bytes.len() - 1;
    bytes[last] ^= 1;
    if Point::from_sec1(point.curve().clone(), &bytes).is_ok() {
        bytes[last] ^= 3;
    }
    bytes
}

/// The point plus (0, sqrt b), whose order is 2.
fn off_subgroup(point: &PublicKey) -> Result<Vec<u8>> {
    let compressed = [vec![2], vec![0; point.curve().field_bytes()]].concat();
    Ok(Point::from_sec1(point.curve().clone(), &compressed)?.add(point.point())?.to_sec1().to_vec())
}

/// Tests the platform's point check: each key agreement without cofactor that accepts a valid point
/// must refuse `bad`.
fn refuses(applet: &mut Applet, key: &SecretKey, bad: &[u8]) -> Result<()> {
    applet.load_key(key)?;
    let good = key.public_key()?.to_sec1();
    let mut verdict = None;
    for agreement in [Agreement::Dh, Agreement::DhPlain, Agreement::DhPlainXy] {
        let mut refusal = |point| match applet.run(&Request::new(DERIVE, agreement as u8, &[point]))
        {
            Err(Error::Refused(status)) => Ok(Some(status)),
            other => other.map(|_| None),
        };
        if let Some(status) = refusal(&good)? {
            verdict.get_or_insert(Err(Error::Refused(status)));
        } else if refusal(bad)?.is_some() {
            verdict = Some(Ok(()));
        } else {
            return Err(Error::BadReply("the platform takes the bad point"));
        }
    }
    verdict.unwrap_or(Ok(()))
}
