//! A card's replies to the ECIES client and the probe: status words, chaining, and their content.
#![no_main]

use std::time::Duration;

use ovalis::{Curve, Policy};
use ovalis_card::probe::{self, Plan};
use ovalis_card::{Buffer, Channel, EciesCard, Error, Protocol, Reader, Result, Suite};

/// Gives replies that each follow a byte with their length.
struct Replay(Protocol, std::vec::IntoIter<u8>);

impl Reader for Replay {
    fn name(&self) -> &str {
        "replay"
    }

    fn atr(&self) -> &[u8] {
        &[0x3b, 0]
    }

    fn protocol(&self) -> Protocol {
        self.0
    }

    fn transmit(&mut self, _: &[u8]) -> Result<Buffer> {
        let len = self.1.next().ok_or(Error::NoCard)?;
        Ok(self.1.by_ref().take(len.into()).collect::<Vec<_>>().into())
    }

    fn reconnect(&mut self) -> Result<()> {
        Err(Error::NoCard)
    }
}

/// One at a time, so that a short input reaches each.
const OPERATIONS: [&str; 9] =
    ["add", "decrypt", "derive", "encrypt", "keygen", "mul", "mul-x", "sign", "verify"];

fn use_ecies(channel: &mut Channel) {
    let Ok(mut card) = EciesCard::select(channel) else { return };
    if let Ok(key) = card.public_key() {
        let _ = card.encrypt(Suite::Modern, &key, b"plaintext", Policy::Legacy);
        let _ = card.generate_key(key.curve(), Policy::Legacy);
    }
    let _ = (card.unlock(b"123456"), card.decrypt(Suite::JavaCard, &[4; 57]));
}

fn use_probe(channel: &mut Channel, operation: &str) {
    let mut plan = Plan::default();
    (plan.curves, plan.rsa_sizes) = (vec![Curve::named("secp112r1").unwrap()], vec![512]);
    (plan.operations, plan.patience) = (vec![operation.into()], Duration::ZERO);
    plan.check().unwrap();
    let _ = probe::run(channel, &plan, &mut |_| ());
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, replies)) = data.split_first() else { return };
    let protocol = if choice & 1 == 0 { Protocol::T0 } else { Protocol::T1 };
    let replay = Replay(protocol, Vec::from(replies).into_iter());
    let mut channel = Channel::new(replay).with_trace(|_| ());
    match OPERATIONS.get(usize::from(choice >> 2)).filter(|_| choice & 2 != 0) {
        Some(operation) => use_probe(&mut channel, operation),
        None => use_ecies(&mut channel),
    }
});
