//! The rows of batch calls. Every item's result is checked against our single call.

use std::collections::HashSet;
use std::hint::black_box;

use super::samples::Samples;
use super::{Named, Subject, single, take};
use crate::contender::{Batcher, CheckAll, ComputeAll, Signed, computed};
use crate::report::{Rival, Row};
use crate::timing::{Runner, race};

pub const OPERATIONS: [&str; 5] =
    ["batch-keygen", "batch-sign", "batch-verify", "batch-verify-kept", "batch-derive"];

const ITEMS: usize = 256;

/// Reports a row for each operation that `wanted` accepts.
pub fn compare(
    subject: &Subject,
    wanted: &dyn Fn(&str) -> bool,
    rounds: usize,
    report: &mut dyn FnMut(Row),
) {
    let Some(open) = &subject.batches else { return };
    let samples = Samples::new(subject, ITEMS);
    let setup = &samples.setup;
    let mut batchers = vec![("ovalis", open(setup))];
    batchers.extend(crate::peers::crypto_mb(setup));
    let mut singles = vec![("our single call", (subject.ours)(setup))];
    singles.extend(crate::peers::all(setup));

    for row in OPERATIONS.into_iter().filter(|row| wanted(row)) {
        let operation = row.trim_start_matches("batch-");
        let mut peers = single::runners(operation, &mut singles, subject, &samples);
        if peers.is_empty() {
            continue;
        }
        let mut always = runners(operation, &mut batchers, subject, &samples);
        always.push(peers.remove(0));
        race(&mut always, &mut peers, rounds);
        let [ours, crypto_mb @ .., single] = &always[..] else { unreachable!() };
        let peers = if peers.is_empty() { std::slice::from_ref(single) } else { &peers };
        report(Row {
            against_peers: false,
            limits: subject.limits(operation),
            single: Some(Rival::new(ours, single)),
            crypto_mb: crypto_mb.first().map(|rival| Rival::new(ours, rival)),
            ..Row::new(&subject.label, row, ours, peers)
        });
    }
}

/// A checked runner for each library that has the operation. Ovalis is the first.
fn runners(
    operation: &str,
    all: &mut [Named<Batcher>],
    subject: &Subject,
    samples: &Samples,
) -> Vec<Runner<'static>> {
    let (setup, mut single) = (&samples.setup, (subject.ours)(&samples.setup));
    match operation {
        "keygen" => {
            let (mut public_key, mut seen) = (single.public_key.unwrap(), HashSet::new());
            computing(take(all, |batcher| &mut batcher.keygen), &samples.messages, |_, pair| {
                let (secret, public) = pair.split_at(setup.secret_key.len());
                seen.insert(secret.to_vec()) && computed(&mut public_key, secret) == public
            })
        }
        "sign" => computing(
            take(all, |batcher| &mut batcher.sign),
            &samples.messages,
            |message, signature| {
                single.verify.as_mut().unwrap()(&setup.public_key, message, signature)
            },
        ),
        "verify" => checking(take(all, |batcher| &mut batcher.verify), &samples.signed_by_others()),
        "verify-kept" => {
            checking(take(all, |batcher| &mut batcher.verify_kept), &samples.signed_by_one())
        }
        _ => computing(
            take(all, |batcher| &mut batcher.derive),
            &samples.public_keys(),
            |key, secret| computed(single.derive.as_mut().unwrap(), key) == secret,
        ),
    }
}

/// `is_right` judges an input and its result.
fn computing(
    all: Vec<Named<ComputeAll>>,
    inputs: &[Vec<u8>],
    mut is_right: impl FnMut(&[u8], &[u8]) -> bool,
) -> Vec<Runner<'static>> {
    let runner = |(name, mut operation): Named<ComputeAll>| {
        let (inputs, mut results) = (inputs.to_vec(), vec![Vec::new(); inputs.len()]);
        operation(&inputs, &mut results);
        for (index, (input, result)) in inputs.iter().zip(&results).enumerate() {
            assert!(
                !result.is_empty() && is_right(input, result),
                "{name} is wrong at item {index}"
            );
        }
        Runner::of_batches(name, inputs.len(), move |_| {
            results.iter_mut().for_each(Vec::clear);
            operation(black_box(&inputs), &mut results);
            assert!(!results.iter().any(Vec::is_empty), "an operation of {name} failed");
        })
    };
    all.into_iter().map(runner).collect()
}

/// Each check must accept every sample, and refuse exactly those whose message is changed.
fn checking(all: Vec<Named<CheckAll>>, samples: &[Signed]) -> Vec<Runner<'static>> {
    let mut spoilt = samples.to_vec();
    spoilt.iter_mut().step_by(3).for_each(|[_, message, _]| message[0] ^= 1);
    let expected = Vec::from_iter(spoilt.iter().zip(samples).map(|(spoilt, good)| spoilt == good));
    let runner = |(name, mut check): Named<CheckAll>| {
        let (samples, mut verdicts) = (samples.to_vec(), vec![false; samples.len()]);
        check(&spoilt, &mut verdicts);
        assert_eq!(verdicts, expected, "{name} gives a wrong verdict");
        Runner::of_batches(name, samples.len(), move |_| {
            verdicts.fill(false);
            check(black_box(&samples), &mut verdicts);
            assert!(!verdicts.contains(&false), "{name} refuses a signature of ours");
        })
    };
    all.into_iter().map(runner).collect()
}
