//! What `speed` times. Keys are thrown away, so weak ones need no `--legacy`.

use std::hint::black_box;
use std::rc::Rc;

use anyhow::Result;
use ovalis::pairing::{G2, Pairing};
use ovalis::{Curve, CurveRef, Point, Policy};
use ovalis_keys::{Algorithm, PrivateKey, PublicKey, SignatureAlgorithm, Signing, Verifying};

pub const PREPARED: &str = "prepared";
/// The operations in one call of a [`batched`] workload.
pub const BATCH: usize = 256;
const MESSAGE: &[u8; 32] = b"Thirty-two bytes, for the timing";

pub struct Workload {
    pub operation: &'static str,
    /// Where the multiples of the generator come from, if the operation uses them.
    pub table: Option<&'static str>,
    pub run: Box<dyn FnMut() -> Result<()>>,
}

impl Workload {
    fn new<T>(
        operation: &'static str,
        table: Option<&'static str>,
        mut run: impl FnMut() -> ovalis_keys::Result<T> + 'static,
    ) -> Self {
        let run = Box::new(move || Ok(black_box(run()).map(drop)?));
        Self { operation, table, run }
    }
}

pub fn single(algorithm: &Algorithm) -> Result<Vec<Workload>> {
    let (algorithm, table) = with_table(algorithm)?;
    let pairing = algorithm.curve().and_then(pairing);
    let (options, derives) = (signature_options(&algorithm), derives(&algorithm));
    let generate = move || PrivateKey::generate(&algorithm, Policy::Legacy);
    let key = generate()?;
    let peer = if derives { Some(generate()?.public_key()?) } else { None };
    let mut workloads = vec![Workload::new("keygen", table, move || generate()?.public_key())];
    if let Some((signing, verifying)) = options {
        let (signer, public) = (key.clone(), key.public_key()?);
        let signature = key.sign(MESSAGE.into(), &signing)?;
        workloads.extend([
            Workload::new("sign", table, move || signer.sign(MESSAGE.into(), &signing)),
            Workload::new("verify", table, move || {
                public.verify(MESSAGE.into(), &signature, &verifying)
            }),
        ]);
    }
    if let Some(peer) = peer {
        workloads.push(Workload::new("derive", None, move || key.derive(&peer)));
    }
    workloads.extend(pairing);
    Ok(workloads)
}

/// Batches of [`BATCH`] operations, each with a key of its own. The operations have names of their
/// own, so that no reader of the records takes a share of a batch for the time of a single call.
pub fn batched(algorithm: &Algorithm) -> Result<Vec<Workload>> {
    let (algorithm, table) = with_table(algorithm)?;
    let (options, derives) = (signature_options(&algorithm), derives(&algorithm));
    let generate = move || PrivateKey::generate_batch(&algorithm, Policy::Legacy, BATCH);
    let pairs = Rc::new(generate()?);
    let mut workloads = vec![Workload::new("keygen-batch", table, generate)];
    if let Some((signing, verifying)) = options {
        let (signers, verifiers) = (pairs.clone(), pairs.clone());
        let sign = move || {
            all(PrivateKey::sign_batch(
                signers.iter().map(|(key, _)| (key, MESSAGE.into(), &signing)),
            ))
        };
        let signatures = sign()?;
        let verify = move || {
            let items = (verifiers.iter().zip(&signatures))
                .map(|((_, key), signature)| (key, MESSAGE.into(), &signature[..], &verifying));
            all(PublicKey::verify_batch(items))
        };
        workloads.push(Workload::new("sign-batch", table, sign));
        workloads.push(Workload::new("verify-batch", table, verify));
    }
    if derives {
        workloads.push(Workload::new("derive-batch", None, move || {
            let both = pairs.iter().zip(pairs.iter().rev());
            all(PrivateKey::derive_batch(both.map(|((key, _), (_, peer))| (key, peer))))
        }));
    }
    Ok(workloads)
}

fn all<T>(results: Vec<ovalis_keys::Result<T>>) -> ovalis_keys::Result<Vec<T>> {
    results.into_iter().collect()
}

/// The algorithm with a table of its generator's multiples, and where that comes from.
fn with_table(algorithm: &Algorithm) -> Result<(Algorithm, Option<&'static str>)> {
    Ok(match algorithm {
        Algorithm::Ec(curve) if curve.table().is_none() => {
            (Algorithm::Ec(curve.clone().with_table()?), Some(PREPARED))
        }
        _ => (algorithm.clone(), algorithm.curve().map(|_| "built-in")),
    })
}

/// `None` if the algorithm has no signatures.
fn signature_options(algorithm: &Algorithm) -> Option<(Signing<'static>, Verifying<'static>)> {
    let (mut signing, mut verifying) = (Signing::default(), Verifying::default());
    signing.algorithm = matches!(algorithm, Algorithm::Ec(_)).then_some(SignatureAlgorithm::Ecdsa);
    verifying.policy = Policy::Legacy;
    (!matches!(algorithm, Algorithm::Xdh(_))).then_some((signing, verifying))
}

fn derives(algorithm: &Algorithm) -> bool {
    matches!(algorithm, Algorithm::Ec(_) | Algorithm::Xdh(_))
}

/// One pairing of points that are already checked, if the curve is a BN curve.
fn pairing(curve: &Curve) -> Option<Workload> {
    // The points borrow it, and the workload lives until the command ends.
    let pairing: &Pairing = Box::leak(Box::new(Pairing::new(curve).ok()?));
    let p = Point::mul_generator(curve.clone(), MESSAGE).ok()?;
    let q = G2::generator(pairing).mul(MESSAGE);
    Some(Workload::new("pairing", None, move || Ok(pairing.pair(&p, &q)?)))
}
