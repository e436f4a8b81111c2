//! A timing file: blocks that start with `method name:` and hold samples or an error word.

use std::collections::{BTreeMap, BTreeSet};

use ovalis_record::{MeasuringMethod, Record, Unit};
use serde_json::json;

use super::{Finding, Findings, cells, key_in};
use crate::{
    Device, Family, Operation, Status,
    import::is_possible,
    statistics::{median, robust_deviation},
    text,
};

/// The message length of the fixed-length test. Public-key times are kept at this length only.
const USUAL_LENGTH: u64 = 256;

/// What a method name times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Subject {
    operation: Operation,
    key: Option<(Family, u32)>,
    variant: Option<&'static str>,
}

impl Subject {
    fn of(name: &str) -> Option<Self> {
        let words: Vec<&str> = name.split_whitespace().collect();
        let has =
            |word: &str| words.iter().any(|w| w.strip_prefix("Signature_").unwrap_or(w) == word);
        let key = key_in(name);
        let aes = has("LENGTH_AES_128");
        let signs = has("ALG_ECDSA_SHA") || has("ALG_RSA_SHA_PKCS1");
        let operation = match *words.last()? {
            "KeyPair_genKeyPair()" => Operation::Keygen,
            "KeyAgreement_generateSecret()" if has("ALG_EC_SVDP_DH") => Operation::Derive,
            "Signature_sign()" if signs => Operation::Sign,
            "Signature_verify()" if signs => Operation::Verify,
            "Cipher_doFinal()" if has("ALG_RSA_NOPAD") && name.contains("PUBLIC") => {
                Operation::Encrypt
            }
            "Cipher_doFinal()" if has("ALG_RSA_NOPAD") => Operation::Decrypt,
            "Cipher_doFinal()" if aes && has("ALG_AES_BLOCK_128_CBC_NOPAD") => Operation::Aes,
            "Signature_sign()" if aes && has("ALG_AES_MAC_128_NOPAD") => Operation::AesMac,
            "MessageDigest_doFinal()" if has("ALG_SHA") => Operation::Sha1,
            "MessageDigest_doFinal()" if has("ALG_SHA_256") => Operation::Sha256,
            "RandomData_generateData()" if has("ALG_SECURE_RANDOM") => Operation::Random,
            _ => return None,
        };
        let is_rsa = key.is_some_and(|key| key.0 == Family::Rsa);
        let variant = is_rsa.then(|| if name.contains("CRT") { "crt" } else { "no-crt" });
        (operation.is_keyed() == key.is_some()).then_some(Self { operation, key, variant })
    }
}

#[derive(Default)]
struct Block<'a> {
    baseline: Vec<f64>,
    /// The overhead that JCAlgTest has already subtracted from each raw sample. It is the mean of
    /// the baseline, which one slow run distorts, so [`Block::samples`] puts the median in its
    /// place.
    subtracted: Option<f64>,
    raw: Vec<f64>,
    iterations: Option<f64>,
    length: Option<u64>,
    error: Option<&'a str>,
}

/// A number with either decimal mark; not a number if it is anything else.
fn number(cell: &str) -> f64 {
    cell.replace(',', ".").replace('\u{2212}', "-").parse().unwrap_or(f64::NAN)
}

impl<'a> Block<'a> {
    fn read(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut block = Self::default();
        for line in lines {
            let after = |label: &str| cells(line).skip_while(|cell| *cell != label).nth(1);
            let samples =
                || cells(line).skip(1).filter(|c| !["", "CHECK"].contains(c)).map(number).collect();
            match cells(line).next().unwrap_or("") {
                "baseline measurements (ms):" => block.baseline = samples(),
                "baseline stats (ms):" => block.subtracted = after("avg:").map(number),
                "operation raw measurements (ms):" => block.raw = samples(),
                "operation info:" => {
                    // In a file cut short, the count may have lost a digit.
                    let is_whole = line.contains("total invocations");
                    block.iterations = after("total iterations").filter(|_| is_whole).map(number);
                    block.length = after("data length").and_then(|cell| cell.parse().ok());
                    break;
                }
                "" | "measurement config:" | "operation stats (ms/op):" => {}
                word => {
                    block.error = Some(word);
                    break;
                }
            }
        }
        block
    }

    /// The time of one operation in each sample, less the median of the baseline. It is `None` if a
    /// sample is unreadable.
    fn samples(&self) -> Option<Vec<f64>> {
        let repeats = self.iterations? / self.raw.len() as f64;
        let correction = match self.baseline.len() {
            0 => 0.0,
            _ if self.baseline.iter().any(|sample| !sample.is_finite()) => return None,
            count => {
                let mean = self.baseline.iter().sum::<f64>() / count as f64;
                self.subtracted.unwrap_or(mean) - median(self.baseline.iter().copied())
            }
        };
        let samples: Vec<f64> = self.raw.iter().map(|raw| (raw + correction) / repeats).collect();
        samples.iter().all(|sample| sample.is_finite()).then_some(samples)
    }
}

/// Fills in the device's records and the findings. Returns how many impossible times were dropped.
pub(super) fn read(text: &str, device: &mut Device, findings: &mut Findings) -> usize {
    let mut timed: BTreeMap<(Subject, Option<u64>), Vec<f64>> = BTreeMap::new();
    let (mut failures, mut dropped) = (vec![], 0);
    for block in text.split("method name:").skip(1) {
        let mut lines = text::lines(block);
        let Some(subject) = lines.next().and_then(|line| Subject::of(cells(line).nth(1)?)) else {
            continue;
        };
        let block = Block::read(lines);
        if block.raw.is_empty() {
            failures.extend(block.error.map(|error| (subject, error)));
            continue;
        }
        findings.add(subject.operation, subject.key, Status::Works.into());
        let signs = matches!(subject.operation, Operation::Sign | Operation::Verify);
        if signs && block.length.is_some_and(|length| length != USUAL_LENGTH) {
            continue;
        }
        // A repeated method adds to the samples of the first.
        match block.samples().filter(|samples| median(samples.iter().copied()) > 0.0) {
            Some(samples) => {
                let length = block.length.filter(|_| subject.key.is_none());
                timed.entry((subject, length)).or_default().extend(samples);
            }
            None => dropped += 1,
        }
    }

    let working_keys: BTreeSet<_> = timed.keys().filter_map(|(subject, _)| subject.key).collect();
    for (subject, error) in failures {
        // JCAlgTest's timing of a signature is read for one hash only. If the key works elsewhere,
        // a refusal may be of that hash, so support is unknown and not ruled out.
        let others_may_work = subject.operation != Operation::Keygen
            && subject.key.is_some_and(|key| working_keys.contains(&key));
        let finding = if error.contains("NO_SUCH_ALGORITHM") && !others_may_work {
            Status::No.into()
        } else {
            let note = format!("the test ended in {}", text::label(error));
            Finding { note: Some(note), ..Status::Unknown.into() }
        };
        findings.add(subject.operation, subject.key, finding);
    }

    for ((subject, length), samples) in timed {
        let record = record(device, subject, length, &samples);
        if is_possible(&record) {
            device.records.push(record);
        } else {
            dropped += 1;
        }
    }
    if dropped > 0 {
        device.notes.push(format!("Impossible times dropped: {dropped}."));
    }
    dropped
}

fn record(device: &Device, subject: Subject, length: Option<u64>, samples: &[f64]) -> Record {
    let microseconds = |ms: f64| (ms * 1e3).round() / 1e3;
    let value = microseconds(median(samples.iter().copied()));
    let operation = subject.operation.name();
    let mut record = Record::new(
        &device.name,
        operation,
        value,
        Unit::Ms,
        MeasuringMethod::LoopDifference,
        &device.source,
    );
    record.bits = subject.key.map(|key| key.1);
    record.spread = Some(microseconds(robust_deviation(samples)));
    record.samples = Some(samples.len() as u64);
    record.simulated = device.simulated;
    let extra = [
        ("family", json!(subject.key.map(|key| key.0))),
        ("variant", json!(subject.variant)),
        ("length", json!(length)),
    ];
    record
        .extra
        .extend(extra.into_iter().filter(|(_, v)| !v.is_null()).map(|(k, v)| (k.into(), v)));
    record
}
