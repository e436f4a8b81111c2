//! Ovalis as users get it: the default build, its everyday calls, and all input validated.

mod ec;
pub mod gains;
mod okp;
mod rsa;

use ovalis::{Result, eddsa, xdh};

use crate::compare::Subject;

fn single_only(subject: Subject) -> Subject {
    Subject { batches: None, ..subject }
}

pub fn subjects() -> Vec<Subject> {
    let mut all =
        Vec::from(["brainpoolP256r1", "brainpoolP384r1", "brainpoolP512r1"].map(ec::named));
    all.extend(["P-192", "P-224"].map(ec::named).map(single_only));
    all.extend(["P-256", "P-384", "P-521", "secp256k1"].map(ec::named));
    all.extend(eddsa::Algorithm::ALL.iter().copied().map(okp::signatures));
    all.extend(xdh::Algorithm::ALL.iter().copied().map(okp::agreement));
    let binary =
        ["B-163", "K-163", "B-233", "K-233", "B-283", "K-283", "B-409", "K-409", "B-571", "K-571"];
    all.extend(binary.map(ec::named).map(single_only));
    all.extend([2048, 3072, 4096].map(rsa::sized));
    all.push(ec::from_parameters("brainpoolP256r1"));
    all.push(single_only(ec::from_parameters("brainpoolP384r1")));
    all
}

fn write(out: &mut [Vec<u8>], results: impl Iterator<Item = Result<impl AsRef<[u8]>>>) {
    for (out, result) in out.iter_mut().zip(results) {
        out.extend_from_slice(result.unwrap().as_ref());
    }
}

/// Writes each secret key, followed by its public key.
fn write_pairs<K, S: AsRef<[u8]>, P: AsRef<[u8]>>(
    out: &mut [Vec<u8>],
    keys: impl Iterator<Item = Result<K>>,
    encode: impl Fn(K) -> (S, P),
) {
    for (out, key) in out.iter_mut().zip(keys) {
        let (secret, public) = encode(key.unwrap());
        out.extend_from_slice(secret.as_ref());
        out.extend_from_slice(public.as_ref());
    }
}

fn judge(out: &mut [bool], verdicts: impl Iterator<Item = Result<()>>) {
    out.iter_mut().zip(verdicts).for_each(|(out, verdict)| *out = verdict.is_ok());
}
