//! What `speed` times. Keys are thrown away, so weak ones need no `--legacy`.

use std::hint::black_box;

use anyhow::Result;
use ovalis::pairing::{G2, Pairing};
use ovalis::{Curve, CurveRef, Point, Policy};
use ovalis_keys::{Algorithm, PrivateKey, SignatureAlgorithm, Signing, Verifying};

pub const PREPARED: &str = "prepared";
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

pub fn of(algorithm: &Algorithm) -> Result<Vec<Workload>> {
    let (algorithm, table) = match algorithm {
        Algorithm::Ec(curve) if curve.table().is_none() => {
            (Algorithm::Ec(curve.clone().with_table()?), Some(PREPARED))
        }
        _ => (algorithm.clone(), algorithm.curve().map(|_| "built-in")),
    };
    let pairing = algorithm.curve().and_then(pairing);
    let signs = !matches!(algorithm, Algorithm::Xdh(_));
    let derives = matches!(algorithm, Algorithm::Ec(_) | Algorithm::Xdh(_));
    let generate = move || PrivateKey::generate(&algorithm, Policy::Legacy);
    let key = generate()?;
    let peer = if derives { Some(generate()?.public_key()?) } else { None };
    let mut workloads = vec![Workload::new("keygen", table, move || generate()?.public_key())];
    if signs {
        let (signer, public) = (key.clone(), key.public_key()?);
        let (mut signing, mut verifying) = (Signing::default(), Verifying::default());
        signing.algorithm =
            matches!(key.algorithm(), Algorithm::Ec(_)).then_some(SignatureAlgorithm::Ecdsa);
        verifying.policy = Policy::Legacy;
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

/// One pairing of points that are already checked, if the curve is a BN curve.
fn pairing(curve: &Curve) -> Option<Workload> {
    // The points borrow it, and the workload lives until the command ends.
    let pairing: &Pairing = Box::leak(Box::new(Pairing::new(curve).ok()?));
    let p = Point::mul_generator(curve.clone(), MESSAGE).ok()?;
    let q = G2::generator(pairing).mul(MESSAGE);
    Some(Workload::new("pairing", None, move || Ok(pairing.pair(&p, &q)?)))
}
