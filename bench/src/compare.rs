//! Checks that the libraries agree on an algorithm, and then races them.

use std::hint::black_box;

use crate::contender::{Check, Compute, Contender, Setup};
use crate::report::Row;
use crate::timing::{Runner, race};

/// Far more keys than any peer keeps tables for, so that each is new to it.
const SAMPLES: usize = 128;
const MAX_OUTPUT: usize = 1024;

/// What is timed: a curve or an RSA size, and how Ovalis makes and uses its keys.
pub struct Subject {
    pub label: String,
    /// A new key pair.
    pub generate: Box<dyn Fn() -> Setup>,
    pub ours: Box<dyn Fn(&Setup) -> Contender>,
    /// The rival, where it is Ovalis in another configuration and not the peers.
    pub rival: Option<Named<Open>>,
    /// The least time that an operation's field multiplications take, in microseconds.
    pub limit: Box<Limit>,
}

type Limit = dyn Fn(&str) -> Option<f64>;
type Open = fn(&Setup) -> Contender;
/// A key, a message and a signature.
type Signed = [Vec<u8>; 3];
type Named<T> = (&'static str, T);

fn computed(operation: &mut Compute, input: &[u8]) -> Vec<u8> {
    let mut out = [0; MAX_OUTPUT];
    let len = operation(input, &mut out);
    assert!(len > 0, "an operation failed");
    out[..len].to_vec()
}

fn message(index: usize) -> Vec<u8> {
    ovalis::Hash::SHA256.digest(&index.to_be_bytes()).to_vec()
}

fn computing<'a>((name, mut operation): Named<Compute>, inputs: &'a [Vec<u8>]) -> Runner<'a> {
    let mut out = [0; MAX_OUTPUT];
    Runner::new(name, move |index| {
        assert!(operation(black_box(&inputs[index % inputs.len()]), &mut out) > 0)
    })
}

/// The check must accept every sample, and refuse one with another message.
fn checking<'a>((name, mut check): Named<Check>, samples: &'a [Signed]) -> Runner<'a> {
    let [key, _, signature] = &samples[0];
    assert!(!check(key, &message(SAMPLES), signature), "{name} accepts a wrong signature");
    Runner::new(name, move |index| {
        let [key, message, signature] = black_box(&samples[index % samples.len()]);
        assert!(check(key, message, signature), "{name} refuses a signature of ours");
    })
}

/// Takes one operation from each contender that has it. Ovalis is the first.
fn take<T>(
    all: &mut [Named<Contender>],
    operation: fn(&mut Contender) -> &mut Option<T>,
) -> Vec<Named<T>> {
    all.iter_mut()
        .filter_map(|(name, contender)| Some((*name, operation(contender).take()?)))
        .collect()
}

/// Reports a row for each operation that `wanted` accepts.
pub fn compare(
    subject: &Subject,
    wanted: &dyn Fn(&str) -> bool,
    rounds: usize,
    report: &mut dyn FnMut(Row),
) {
    let setup = (subject.generate)();
    let mut all = vec![("ovalis", (subject.ours)(&setup))];
    match subject.rival {
        Some((name, rival)) => all.push((name, rival(&setup))),
        None => all.extend(crate::peers::all(&setup)),
    }
    let mut run = |operation: &'static str, mut runners: Vec<Runner>| {
        if let [ours, peers @ ..] = runners.as_mut_slice()
            && !peers.is_empty()
        {
            race(ours, peers, rounds);
            report(Row {
                against_peers: subject.rival.is_none(),
                limit_us: (subject.limit)(operation),
                ..Row::new(&subject.label, operation, ours, peers)
            });
        }
    };
    let others: Vec<Setup> = (0..SAMPLES).map(|_| (subject.generate)()).collect();
    let messages: Vec<Vec<u8>> = (0..SAMPLES).map(message).collect();
    let signed_by = |signers: &[Setup]| -> Vec<Signed> {
        let sample = |(signer, message): (&Setup, &Vec<u8>)| {
            let signature = computed((subject.ours)(signer).sign.as_mut().unwrap(), message);
            [signer.public_key.clone(), message.clone(), signature]
        };
        signers.iter().cycle().zip(&messages).map(sample).collect()
    };

    let Contender { sign, verify_kept, derive, .. } = &all[0].1;
    let (signs, keeps, derives) = (sign.is_some(), verify_kept.is_some(), derive.is_some());
    if signs && wanted("sign") {
        let mut signers = take(&mut all, |contender| &mut contender.sign);
        let mut verify = (subject.ours)(&setup).verify.unwrap();
        for (name, sign) in &mut signers {
            let is_valid =
                |message: &Vec<u8>| verify(&setup.public_key, message, &computed(sign, message));
            assert!(messages[..4].iter().all(is_valid), "we refuse a signature of {name}");
        }
        run("sign", signers.into_iter().map(|signer| computing(signer, &messages)).collect());
    }
    if signs && wanted("verify") {
        let (samples, checks) =
            (signed_by(&others), take(&mut all, |contender| &mut contender.verify));
        run("verify", checks.into_iter().map(|check| checking(check, &samples)).collect());
    }
    if keeps && wanted("verify-kept") {
        let samples = signed_by(std::slice::from_ref(&setup));
        let checks = take(&mut all, |contender| &mut contender.verify_kept);
        run("verify-kept", checks.into_iter().map(|check| checking(check, &samples)).collect());
    }
    if derives && wanted("derive") {
        let keys: Vec<Vec<u8>> = others.iter().map(|other| other.public_key.clone()).collect();
        let mut derivers = take(&mut all, |contender| &mut contender.derive);
        let secrets = |derive: &mut Compute| {
            keys[..4].iter().map(|key| computed(derive, key)).collect::<Vec<_>>()
        };
        let expected = secrets(&mut derivers[0].1);
        for (name, derive) in &mut derivers {
            assert_eq!(secrets(derive), expected, "{name} derives another secret");
        }
        run("derive", derivers.into_iter().map(|deriver| computing(deriver, &keys)).collect());
    }
}
