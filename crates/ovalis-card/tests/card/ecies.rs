//! The ECIES applets against the host library, each opening the other's messages.

use ovalis::Policy::{Legacy, Modern};
use ovalis::ecies::Ecies;
use ovalis::{Curve, DecryptionFault, OsRng, SecretKey};
use ovalis_card::{Channel, EciesCard, Error, Generation, Protocol, Reader, Simulator, Suite};
use ovalis_testkit::Test;

use crate::scripted::Scripted;
use crate::{JAVA, simulator};

pub const TESTS: &[Test] = &[
    ("ecies::the_papers_suite_on_an_old_card", JAVA, the_papers_suite),
    ("ecies::the_modern_suite", JAVA, the_modern_suite),
    ("ecies::under_t0_and_in_extended_apdus", JAVA, other_transports),
    ("ecies::short_secrets_and_scalars", JAVA, short_numbers),
    ("ecies::the_card_is_kept_and_its_keys_are_random", JAVA, the_card_is_kept),
    ("ecies::a_key_is_lost_only_if_allowed", JAVA, key_loss),
    ("ecies::refusals_are_named", JAVA, refusals),
    ("ecies::damaged_replies_are_errors_and_the_pin_goes_once", JAVA, damaged_replies),
];

const PIN: &[u8] = b"123456";
const PAPER_CURVES: &str = "sect113r1 sect131r1 c2pnb163v1 sect193r1 secp128r1 secp160r1 P-192";
const MODERN_CURVES: &str = "P-256 P-384 P-521 brainpoolP256r1 brainpoolP384r1";

fn curve(name: &str) -> Curve {
    Curve::named(name).unwrap()
}

fn unlocked(channel: &mut Channel) -> EciesCard<'_> {
    let mut card = EciesCard::select(channel).unwrap();
    card.unlock(PIN).unwrap();
    card.allow_key_loss();
    card
}

fn exchange(card: &mut EciesCard, suite: Suite, name: &str, lengths: impl Iterator<Item = usize>) {
    let on_card = card.generate_key(&curve(name), Legacy).unwrap();
    let on_host = SecretKey::generate_with(curve(name), &mut OsRng, Legacy).unwrap();
    let host = Ecies::new(suite.dialect()).with_policy(Legacy);
    for len in lengths {
        let text: Vec<u8> = (0..len).map(|i| (i * 7 + len) as u8).collect();
        let message = card.encrypt(suite, &on_host.public_key().unwrap(), &text, Legacy).unwrap();
        assert_eq!(*host.decrypt(&on_host, &message).unwrap(), text, "{name}, {len}");
        let message = host.encrypt(&on_card, &text).unwrap();
        assert_eq!(*card.decrypt(suite, &message).unwrap(), text, "{name}, {len}");
    }
}

/// Passes each APDU to a simulator, and lets `change` see it and alter the reply.
fn relayed(
    mut simulator: Simulator,
    protocol: Protocol,
    mut change: impl FnMut(&[u8], &mut Vec<u8>) + 'static,
) -> (Channel, std::rc::Rc<crate::scripted::World>) {
    let (card, world) = Scripted::new(protocol, move |apdu, _| {
        let mut reply = simulator.transmit(apdu)?.to_vec();
        change(apdu, &mut reply);
        Ok(reply)
    });
    (Channel::new(card), world)
}

fn the_papers_suite() {
    let (simulator, _folder) = simulator(Generation::Old);
    let (mut channel, world) = relayed(simulator, Protocol::T1, |_, _| ());
    let mut card = unlocked(&mut channel);
    assert_eq!(card.state().suites, [Suite::JavaCard]);
    for name in PAPER_CURVES.split(' ') {
        exchange(&mut card, Suite::JavaCard, name, (0..=160).step_by(8));
    }
    // Up to 160 bytes, every command and every reply is one APDU.
    assert!(world.sent.borrow().iter().all(|apdu| apdu[0] != 0x90 && apdu[1] != 0xc0));
    for name in PAPER_CURVES.split(' ') {
        exchange(&mut card, Suite::JavaCard, name, (168..=512).step_by(8));
    }
}

fn the_modern_suite() {
    let (simulator, _folder) = simulator(Generation::Modern);
    let mut channel = Channel::new(simulator);
    let mut card = unlocked(&mut channel);
    exchange(&mut card, Suite::Modern, "P-256", 0..=1024);
    for name in MODERN_CURVES.split(' ') {
        let lengths = (0..=17).chain((64..=160).step_by(32)).chain([122, 123, 200, 255, 256, 1024]);
        exchange(&mut card, Suite::Modern, name, lengths);
    }
    exchange(&mut card, Suite::JavaCard, "sect193r1", [64, 1024].into_iter());
    exchange(&mut card, Suite::Modern, "sect283r1", [5].into_iter());
}

fn other_transports() {
    let lengths = [0, 100, 190, 191, 700, 1024];
    let (card, _folder) = simulator(Generation::Modern);
    let (mut channel, world) = relayed(card, Protocol::T0, |apdu, reply| {
        let has_data = apdu.len() > 5;
        assert!(!has_data || (apdu.len() == 5 + usize::from(apdu[4]) && reply.len() == 2));
    });
    exchange(&mut unlocked(&mut channel), Suite::Modern, "P-256", lengths.into_iter());
    assert!(world.count(0xc0) > 10);

    let (card, _folder) = simulator(Generation::Modern);
    let (channel, world) = relayed(card, Protocol::T1, |_, _| ());
    let mut channel = channel.with_extended_apdus();
    exchange(&mut unlocked(&mut channel), Suite::Modern, "P-521", lengths.into_iter());
    assert!(world.sent.borrow().iter().all(|apdu| apdu[0] != 0x90));
    assert!(world.sent.borrow().iter().any(|apdu| apdu.len() > 1024));
}

/// On these curves half of all secrets and scalars start with a zero byte.
fn short_numbers() {
    let (simulator, _folder) = simulator(Generation::Modern);
    let mut channel = Channel::new(simulator);
    let mut card = unlocked(&mut channel);
    for _ in 0..16 {
        exchange(&mut card, Suite::JavaCard, "sect113r1", [8].into_iter());
    }
    for _ in 0..16 {
        exchange(&mut card, Suite::Modern, "P-521", [8].into_iter());
    }
}

fn the_card_is_kept() {
    let [(key, folder), (other, _)] = [(); 2].map(|()| {
        let (simulator, folder) = simulator(Generation::Modern);
        let key = unlocked(&mut Channel::new(simulator)).generate_key(&curve("sect163r2"), Legacy);
        (key.unwrap(), folder)
    });
    assert_ne!(key, other);

    let file = folder.path().join("card");
    let again = || Channel::new(Simulator::start(&file, Generation::Modern).unwrap());
    let error = EciesCard::select(&mut again()).unwrap().unlock(b"654321").unwrap_err();
    assert_eq!(error.to_string(), "the card refused: wrong PIN; 2 tries are left (63C2)");
    {
        let mut channel = again();
        let mut card = EciesCard::select(&mut channel).unwrap();
        assert_eq!((card.state().tries_left, card.public_key().unwrap()), (2, key.clone()));
        let message = card.encrypt(Suite::Modern, &key, b"kept", Legacy).unwrap();
        card.unlock(PIN).unwrap();
        assert_eq!(*card.decrypt(Suite::Modern, &message).unwrap(), b"kept");
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);

    for (content, cause) in [("pin=zz", "is damaged"), ("", "is damaged"), ("version=2", "upgrade")]
    {
        std::fs::write(&file, content).unwrap();
        let error = Simulator::start(&file, Generation::Modern).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn key_loss() {
    let (simulator, _folder) = simulator(Generation::Modern);
    let mut channel = Channel::new(simulator);
    let mut card = EciesCard::select(&mut channel).unwrap();
    card.unlock(PIN).unwrap();
    let key = card.generate_key(&curve("P-256"), Modern).unwrap();
    assert!(matches!(card.generate_key(&curve("P-256"), Modern), Err(Error::HasKey)));
    assert!(matches!(card.load_curve(&curve("P-384"), Modern), Err(Error::HasKey)));
    assert_eq!(card.public_key().unwrap(), key);
    card.allow_key_loss();
    assert_ne!(card.generate_key(&curve("P-256"), Modern).unwrap(), key);
}

fn refusals() {
    let (simulator, _folder) = simulator(Generation::Modern);
    let mut channel = Channel::new(simulator);
    let mut card = unlocked(&mut channel);
    let key = card.generate_key(&curve("P-256"), Modern).unwrap();
    for (name, policy, cause) in [
        ("P-192", Modern, "112 bits"),
        ("sect233k1", Modern, "cofactor"),
        ("sect571r1", Modern, "too large for the applet"),
        ("brainpoolP320r1", Modern, "does not take this key size"),
    ] {
        let error = card.generate_key(&curve(name), policy).unwrap_err().to_string();
        assert!(error.contains(cause), "{name}: {error}");
        assert_eq!(card.public_key().unwrap(), key);
    }
    let other = SecretKey::generate(curve("P-384")).unwrap().public_key().unwrap();
    for (suite, key, len, cause) in [
        (Suite::Modern, &key, 1025, "up to 1024 bytes"),
        (Suite::Modern, &other, 1, "is on secp384r1, but the card has secp256r1"),
        (Suite::JavaCard, &key, 7, "whole blocks"),
    ] {
        let error = card.encrypt(suite, key, &vec![0; len], Legacy).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(card.encrypt(Suite::JavaCard, &key, &[], Modern).is_err());

    let message = card.encrypt(Suite::Modern, &key, b"text", Modern).unwrap();
    let flipped = |at: usize| [&message[..at], &[message[at] ^ 1], &message[at + 1..]].concat();
    for (message, fault) in [
        (flipped(10), DecryptionFault::EphemeralKey),
        (flipped(70), DecryptionFault::Mismatch),
        (message[..100].to_vec(), DecryptionFault::Length),
        (Vec::new(), DecryptionFault::Length),
    ] {
        let error = card.decrypt(Suite::Modern, &message).unwrap_err();
        assert!(matches!(error, Error::Library(ovalis::Error::Decryption(f)) if f == fault));
    }
}

/// Each reply with data is cut by half in turn.
fn damaged_replies() {
    let (first, folder) = simulator(Generation::Modern);
    let key = unlocked(&mut Channel::new(first)).generate_key(&curve("P-256"), Modern).unwrap();
    let message = Ecies::new(Suite::Modern.dialect()).encrypt(&key, &[7; 100]).unwrap();
    for ins in [0x30, 0x32, 0x34, 0x42, 0x44, 0x20] {
        let simulator = Simulator::start(&folder.path().join("card"), Generation::Modern).unwrap();
        let (mut channel, world) = relayed(simulator, Protocol::T1, move |apdu, reply| {
            if apdu[1] == ins {
                reply.drain(..reply.len() / 2);
            }
        });
        let result = EciesCard::select(&mut channel).and_then(|mut card| {
            card.public_key()?;
            card.encrypt(Suite::Modern, &key, b"text", Modern)?;
            card.unlock(PIN)?;
            card.decrypt(Suite::Modern, &message)
        });
        assert!(matches!(result, Err(Error::BadReply(_))), "{ins:x}");
        assert!(world.count(0x20) <= 1);
    }
}
