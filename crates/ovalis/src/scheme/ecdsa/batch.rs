//! Signing and verification of many messages at once. A chunk shares one inversion modulo the order.

use core::array::from_fn;

use super::nonce::Candidates;
use super::sign::{digest_residue, sign_into};
use super::verify::verify_point_vartime;
use super::{Nonce, Signature, checked_digest, without_padding};
use crate::arch::{scrubbed, valgrind};
use crate::curve::mul::lanes::spread;
use crate::curve::weierstrass::WeierstrassLanes;
use crate::curve::{Table, Term};
use crate::field::lanes::Each;
use crate::int::{Timing, Uint, Word};
use crate::scheme::batch::{self, CurveId, Job, Put, for_each, plain};
use crate::scheme::secret_key::MAX_CANDIDATES;
use crate::tuning::BATCH_ITEMS;
use crate::{CurveRef, Hash, PreparedKey, PublicKey, Result, SecretKey, SignatureFault};

impl<C: CurveRef> SecretKey<C> {
    /// [`sign_prehashed`](Self::sign_prehashed) for each item, as a [batch](crate#batches).
    pub fn sign_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, Hash, impl AsRef<[u8]>, Nonce)>,
    ) -> impl Iterator<Item = Result<Signature>>
    where
        C: 'a,
    {
        Self::sign_all(items.into_iter().map(Ok))
    }

    /// The same for items that may be errors, which are passed on.
    pub(crate) fn sign_all<'a>(
        items: impl Iterator<Item = Signing<'a, C, impl AsRef<[u8]>>>,
    ) -> impl Iterator<Item = Result<Signature>>
    where
        C: 'a,
    {
        batch::run(Sign, items)
    }
}

impl<C: CurveRef> PublicKey<C> {
    /// [`verify`](Self::verify) for each key, message and signature, as a [batch](crate#batches).
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        C: 'a,
    {
        Self::verify_prehashed_batch(items.into_iter().map(|(key, message, signature)| {
            (key, Hash::default_for(key.curve().domain()).digest(message.as_ref()), signature)
        }))
    }

    /// [`verify_prehashed`](Self::verify_prehashed) for each key, digest and signature, as a
    /// [batch](crate#batches).
    pub fn verify_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        C: 'a,
    {
        let check = |(key, digest, signature)| Check { key, table: None, digest, signature };
        batch::run(Verify, items.into_iter().map(check))
    }
}

impl<C: CurveRef, S: AsRef<[Word]>> PreparedKey<C, S> {
    /// As [`PublicKey::verify_batch`]. The lanes read a key's table if it has the fastest geometry.
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        Self: 'a,
    {
        Self::verify_prehashed_batch(items.into_iter().map(|(key, message, signature)| {
            (key, Hash::default_for(key.key().curve().domain()).digest(message.as_ref()), signature)
        }))
    }

    /// As [`PublicKey::verify_prehashed_batch`].
    pub fn verify_prehashed_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>>
    where
        Self: 'a,
    {
        let checks = items.into_iter().map(|(key, digest, signature)| Check {
            key: key.key(),
            table: Some(key.table()),
            digest,
            signature,
        });
        batch::run(Verify, checks)
    }
}

struct Sign;

type Signing<'a, C, D> = Result<(&'a SecretKey<C>, Hash, D, Nonce)>;

/// The item with its digest checked.
fn checked<'a, C: CurveRef>(
    item: &'a Signing<C, impl AsRef<[u8]>>,
) -> Result<(&'a SecretKey<C>, Hash, &'a [u8], &'a Nonce)> {
    let (key, hash, digest, nonce) = item.as_ref().map_err(Clone::clone)?;
    let digest = checked_digest(key.curve().domain(), key.policy(), *hash, digest.as_ref())?;
    Ok((key, *hash, digest, nonce))
}

impl<C: CurveRef, D: AsRef<[u8]>> Job<Signing<'_, C, D>> for Sign {
    type Output = Signature;
    const IS_SECRET: bool = true;

    fn curve(item: &Signing<C, D>) -> Option<CurveId> {
        plain(checked(item).ok()?.0.curve())
    }

    fn together(items: &[&Signing<C, D>], put: Put<Signature>) {
        let Ok((first, ..)) = items[0] else { return };
        let (curve, domain) = (first.curve(), first.curve().domain());
        in_lanes!(curve.group(), |lanes: &WeierstrassLanes| {
            // An item that has no nonce gets 1 in its place, and no result.
            let (mut nonces, mut rest) = ([Uint::ONE; BATCH_ITEMS], [None; BATCH_ITEMS]);
            for ((item, k), rest) in items.iter().zip(&mut nonces).zip(&mut rest) {
                let Ok((key, hash, digest, nonce)) = checked(item) else { continue };
                let z = digest_residue(domain, digest);
                let mut candidates = Candidates::new(domain, hash, &key.to_bytes(), &z, nonce);
                if let Some(candidate) = (0..MAX_CANDIDATES).find_map(|_| candidates.draw()) {
                    (*k, *rest) = (*candidate, Some((&*key.scalar, z)));
                }
            }
            sign_together(lanes, curve.table(), &nonces[..items.len()], &rest, put);
        });
    }

    fn alone(item: &Signing<C, D>) -> Result<Signature> {
        let (key, hash, digest, nonce) = checked(item)?;
        let mut signature = Signature::blank(key.curve().domain());
        scrubbed(|| sign_into(key.curve(), &mut signature, &key.scalar, hash, digest, nonce))?;
        Ok(signature)
    }
}

/// r = x(kG) and s = (z + rd) / k, for each nonce k and its (d, z). The caller wipes the stack.
fn sign_together(
    lanes: &WeierstrassLanes,
    table: Option<Table>,
    nonces: &[Uint],
    rest: &[Option<(&Uint, Uint)>],
    put: Put<Signature>,
) {
    let (domain, order) = (lanes.domain, lanes.domain.order());
    let mut inverses = for_each(nonces, || Uint::ONE, |k| *k);
    order.invert_all::<BATCH_ITEMS>(&mut inverses[..nonces.len()], Timing::Constant);
    for (start, nonces) in lanes.field.vectors(nonces) {
        let points = lanes.mul_generator(&spread(nonces, |k| k), table);
        for (position, point) in (start..).zip(&points[..nonces.len()]) {
            let (Some((d, z)), mut signature) = (&rest[position], Signature::blank(domain)) else {
                continue;
            };
            domain.write_x_modulo_order(&mut signature.r, point);
            let sum = order.add(z, &order.mul(&signature.r, d));
            order.mul_montgomery_into(&mut signature.s, &inverses[position], &sum);
            // Public: this is the signature. If it is refused, its k is thrown away.
            valgrind::mark_public(&mut signature);
            if signature.is_in_range(domain) {
                put(position, Ok(signature));
            }
        }
    }
}

struct Verify;

struct Check<'a, C, D> {
    key: &'a PublicKey<C>,
    table: Option<Table<'a>>,
    digest: D,
    signature: &'a Signature,
}

impl<C: CurveRef, D: AsRef<[u8]>> Job<Check<'_, C, D>> for Verify {
    type Output = ();
    const IS_SECRET: bool = false;

    /// A digest that has two readings goes alone. So does a key whose table the lanes cannot read.
    fn curve(Check { key, table, digest, signature }: &Check<C, D>) -> Option<CurveId> {
        let (domain, digest) = (key.curve().domain(), digest.as_ref());
        let is_plain = key.curve().order_coprocessor().is_none()
            && !digest.is_empty()
            && without_padding(domain, digest).len() == digest.len()
            && signature.is_in_range(domain)
            && table.is_none_or(|table| table.serves_lanes());
        is_plain.then_some(domain)
    }

    fn together(checks: &[&Check<C, D>], put: Put<()>) {
        let curve = checks[0].key.curve();
        in_lanes!(curve.group(), |lanes: &WeierstrassLanes| {
            let (domain, order) = (lanes.domain, lanes.domain.order());
            let mut inverses = for_each(checks, || Uint::ONE, |check| check.signature.s);
            order.invert_all::<BATCH_ITEMS>(&mut inverses[..checks.len()], Timing::Variable);
            for (start, checks) in lanes.field.vectors(checks) {
                // z/s and r/s.
                let scalars: Each<_> = from_fn(|lane| {
                    let Some(check) = checks.get(lane) else { return [Uint::ONE; 2] };
                    let z = digest_residue(domain, check.digest.as_ref());
                    [&z, &check.signature.r]
                        .map(|top| order.mul_montgomery(&inverses[start + lane], top))
                });
                let pairs: Each<_> = from_fn(|lane| {
                    let ([u, v], check) = (&scalars[lane], checks[lane.min(checks.len() - 1)]);
                    [
                        Term { scalar: u, point: domain.generator(), table: curve.table() },
                        Term {
                            scalar: v,
                            point: &check.key.point().coordinates,
                            table: check.table,
                        },
                    ]
                });
                let sums = lanes.sum_vartime(&pairs[..checks.len()]);
                for ((position, check), sum) in (start..).zip(checks).zip(&sums) {
                    if !sum.neutral.is_true_vartime() {
                        let mut r = Uint::ZERO;
                        domain.write_x_modulo_order(&mut r, sum);
                        let is_valid = r == check.signature.r;
                        put(
                            position,
                            is_valid.then_some(()).ok_or(SignatureFault::Mismatch.into()),
                        );
                    }
                }
            }
        });
    }

    fn alone(Check { key, table, digest, signature }: &Check<C, D>) -> Result<()> {
        let point = &key.point().coordinates;
        verify_point_vartime(key.curve(), point, *table, digest.as_ref(), signature)
    }
}
