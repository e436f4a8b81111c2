//! The rows of single calls.

use std::hint::black_box;

use super::samples::Samples;
use super::{Named, Subject, take};
use crate::contender::{Check, Compute, Contender, MAX_OUTPUT, Signed, computed};
use crate::report::Row;
use crate::timing::{Runner, race};

pub const OPERATIONS: [&str; 4] = ["sign", "verify", "verify-kept", "derive"];

/// Far more keys than any peer keeps tables for, so that each is new to it.
const SAMPLES: usize = 128;
/// Keys are slow to make under QEMU, and aws-lc keeps no tables.
const COUNTED_SAMPLES: usize = 16;

/// Reports a row for each operation that `wanted` accepts.
pub fn compare(
    subject: &Subject,
    wanted: &dyn Fn(&str) -> bool,
    rounds: usize,
    report: &mut dyn FnMut(Row),
) {
    let samples =
        Samples::new(subject, if crate::clock::is_counting() { COUNTED_SAMPLES } else { SAMPLES });
    let mut all = vec![("ovalis", (subject.ours)(&samples.setup))];
    match subject.rival {
        Some((name, rival)) => all.push((name, rival(&samples.setup))),
        None => all.extend(crate::peers::all(&samples.setup)),
    }
    if all.len() == 1 {
        return;
    }
    for operation in OPERATIONS.into_iter().filter(|operation| wanted(operation)) {
        if let Some((ours, peers)) =
            runners(operation, &mut all, subject, &samples).split_at_mut_checked(1)
            && !peers.is_empty()
        {
            race(ours, peers, rounds);
            report(Row {
                against_peers: subject.rival.is_none(),
                limits: subject.limits(operation),
                ..Row::new(&subject.label, operation, &ours[0], peers)
            });
        }
    }
}

/// A checked runner for each contender that has the operation. Ovalis is the first, and if it lacks
/// the operation there are none.
pub(super) fn runners(
    operation: &str,
    all: &mut [Named<Contender>],
    subject: &Subject,
    samples: &Samples,
) -> Vec<Runner<'static>> {
    let ours = &all[0].1;
    match operation {
        "keygen" if ours.keygen.is_some() => {
            computing(take(all, |contender| &mut contender.keygen), &samples.messages)
        }
        "sign" if ours.sign.is_some() => {
            let mut signers = take(all, |contender| &mut contender.sign);
            let mut verify = (subject.ours)(&samples.setup).verify.unwrap();
            for (name, sign) in &mut signers {
                let is_valid = |message: &Vec<u8>| {
                    verify(&samples.setup.public_key, message, &computed(sign, message))
                };
                assert!(
                    samples.messages[..4].iter().all(is_valid),
                    "we refuse a signature of {name}"
                );
            }
            computing(signers, &samples.messages)
        }
        "verify" if ours.verify.is_some() => {
            checking(take(all, |contender| &mut contender.verify), &samples.signed_by_others())
        }
        "verify-kept" if ours.verify_kept.is_some() => {
            checking(take(all, |contender| &mut contender.verify_kept), &samples.signed_by_one())
        }
        "derive" if ours.derive.is_some() => {
            let keys = samples.public_keys();
            let mut derivers = take(all, |contender| &mut contender.derive);
            let secrets = |derive: &mut Compute| {
                keys[..4].iter().map(|key| computed(derive, key)).collect::<Vec<_>>()
            };
            let expected = secrets(&mut derivers[0].1);
            for (name, derive) in &mut derivers {
                assert_eq!(secrets(derive), expected, "{name} derives another secret");
            }
            computing(derivers, &keys)
        }
        _ => Vec::new(),
    }
}

fn computing(all: Vec<Named<Compute>>, inputs: &[Vec<u8>]) -> Vec<Runner<'static>> {
    let runner = |(name, mut operation): Named<Compute>| {
        let (inputs, mut out) = (inputs.to_vec(), [0; MAX_OUTPUT]);
        Runner::new(name, move |index| {
            let len = operation(black_box(&inputs[index % inputs.len()]), &mut out);
            assert!(len > 0, "an operation of {name} failed");
        })
    };
    all.into_iter().map(runner).collect()
}

/// Each check must accept every sample, and refuse one with another message.
fn checking(all: Vec<Named<Check>>, samples: &[Signed]) -> Vec<Runner<'static>> {
    let runner = |(name, mut check): Named<Check>| {
        let [[key, _, signature], [_, other, _], ..] = samples else { unreachable!() };
        assert!(!check(key, other, signature), "{name} accepts a wrong signature");
        let samples = samples.to_vec();
        Runner::new(name, move |index| {
            let [key, message, signature] = black_box(&samples[index % samples.len()]);
            assert!(check(key, message, signature), "{name} refuses a signature of ours");
        })
    };
    all.into_iter().map(runner).collect()
}
