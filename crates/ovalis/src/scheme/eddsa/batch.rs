//! Keys, signing and verification for many items at once.
//!
//! Each signature is checked by its own equation. One random combination of them all would be
//! quicker, but could not say which signature fails.

use core::array::from_fn;

use super::verify::{challenge, encode};
use super::{Algorithm, PublicKey, SecretKey, Signature, Variant};
use crate::arch::valgrind;
use crate::curve::edwards::{Check, EdwardsLanes};
use crate::curve::mul::lanes::spread;
use crate::field::lanes::Each;
use crate::int::Uint;
use crate::scheme::batch::{self, CurveId, Job, Put, for_each};
use crate::scheme::xdh::read_low_bits;
use crate::tuning::BATCH_ITEMS;
use crate::{Bytes, Result, SignatureFault};

impl SecretKey {
    /// So many keys from [`generate`](Self::generate), as a [batch](crate#batches).
    #[cfg(feature = "std")]
    pub fn generate_batch(
        algorithm: Algorithm,
        count: usize,
    ) -> impl Iterator<Item = Result<Self>> {
        let seed = move |_| (algorithm, super::sign::random_seed(algorithm, &mut crate::OsRng));
        batch::run(Expand, (0..count).map(seed))
    }

    /// [`from_bytes`](Self::from_bytes) for each string, as a [batch](crate#batches).
    pub fn from_bytes_batch(
        algorithm: Algorithm,
        items: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> impl Iterator<Item = Result<Self>> {
        batch::run(Expand, items.into_iter().map(move |seed| (algorithm, Ok(seed))))
    }

    /// [`sign`](Self::sign) for each key and message, as a [batch](crate#batches).
    pub fn sign_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a [u8])>,
    ) -> impl Iterator<Item = Result<Signature>> {
        let plain = |(key, message)| (key, Variant::default(), message);
        Self::sign_with_batch(items.into_iter().map(plain))
    }

    /// [`sign_with`](Self::sign_with) for each item, as a [batch](crate#batches).
    // A message is read twice, and two readings that differ would give the key away. So it is a
    // slice, and not any type that can give one.
    pub fn sign_with_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, Variant<'a>, &'a [u8])>,
    ) -> impl Iterator<Item = Result<Signature>> {
        batch::run(Sign, items.into_iter())
    }
}

impl PublicKey {
    /// [`from_bytes`](Self::from_bytes) for each string, as a [batch](crate#batches).
    pub fn from_bytes_batch(
        algorithm: Algorithm,
        items: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> impl Iterator<Item = Result<Self>> {
        batch::run(Decode, items.into_iter().map(move |bytes| (algorithm, bytes)))
    }

    /// [`verify`](Self::verify) for each key, message and signature, as a [batch](crate#batches).
    pub fn verify_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>> {
        let plain = |(key, message, signature)| (key, Variant::default(), message, signature);
        Self::verify_with_batch(items.into_iter().map(plain))
    }

    /// [`verify_with`](Self::verify_with) for each item, as a [batch](crate#batches).
    pub fn verify_with_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, Variant<'a>, impl AsRef<[u8]>, &'a Signature)>,
    ) -> impl Iterator<Item = Result<()>> {
        batch::run(Verify, items.into_iter())
    }
}

impl Algorithm {
    /// The curve, unless it is hardened. The lanes have no countermeasures.
    fn plain(self) -> Option<CurveId> {
        self.hardened.is_none().then_some(self.domain())
    }
}

/// The y of an encoded point, and whether its x is odd.
fn read_point(bytes: &[u8]) -> (Uint, bool) {
    let mut y = Uint::ZERO;
    read_low_bits(&mut y, bytes, (8 * bytes.len()).saturating_sub(1));
    (y, bytes.last().is_some_and(|last| last >> 7 == 1))
}

/// The encoded point of each item, if it is one.
fn decompress_vartime<T>(
    lanes: &EdwardsLanes,
    items: &[T],
    bytes: impl Fn(&T) -> &[u8],
) -> [Option<[Uint; 2]>; BATCH_ITEMS] {
    let encoded = for_each(items, || (Uint::ZERO, false), |item| read_point(bytes(item)));
    let (mut points, len) =
        ([None; _], lanes.field.vectors(items).map(|(_, items)| items.len()).sum());
    lanes.decompress_vartime(&encoded[..len], &mut points);
    points
}

/// What stands in for a point that was refused, in a lane whose result is not used.
const NEUTRAL: [Uint; 2] = [Uint::ZERO, Uint::ONE];

struct Expand;

impl<B: AsRef<[u8]>> Job<(Algorithm, Result<B>)> for Expand {
    type Output = SecretKey;
    const IS_SECRET: bool = true;

    fn curve((algorithm, _): &(Algorithm, Result<B>)) -> Option<CurveId> {
        algorithm.plain()
    }

    fn together(seeds: &[&(Algorithm, Result<B>)], put: Put<SecretKey>) {
        let algorithm = seeds[0].0;
        in_lanes!(algorithm.curve, |lanes: &EdwardsLanes| {
            for (start, seeds) in lanes.field.vectors(seeds) {
                // Each key gets its public point afterwards.
                let mut scalars = [Uint::ONE; _];
                let keys: Each<_> = from_fn(|lane| {
                    let seed = seeds.get(lane)?.1.as_ref().ok()?;
                    let keep = |_: &mut _, scalar: &Uint| {
                        scalars[lane] = *scalar;
                        Ok(())
                    };
                    SecretKey::expand(algorithm, seed.as_ref(), keep).ok()
                });
                let mut points = lanes.mul_generator(&scalars.each_ref());
                // Public: they are public keys.
                valgrind::mark_public(&mut points);
                for ((position, key), point) in (start..).zip(keys).zip(points) {
                    if let Some(mut key) = key {
                        key.public = PublicKey::trusted(algorithm, point);
                        put(position, Ok(key));
                    }
                }
            }
        });
    }

    fn alone((algorithm, seed): &(Algorithm, Result<B>)) -> Result<SecretKey> {
        SecretKey::from_bytes(*algorithm, seed.as_ref().map_err(Clone::clone)?.as_ref())
    }
}

struct Sign;

type Signing<'a> = (&'a SecretKey, Variant<'a>, &'a [u8]);

impl Job<Signing<'_>> for Sign {
    type Output = Signature;
    const IS_SECRET: bool = true;

    fn curve((key, variant, message): &Signing) -> Option<CurveId> {
        variant.check(message).ok().and(key.algorithm().plain())
    }

    fn together(items: &[&Signing], put: Put<Signature>) {
        let algorithm = items[0].0.algorithm();
        in_lanes!(algorithm.curve, |lanes: &EdwardsLanes| {
            for (start, items) in lanes.field.vectors(items) {
                let nonces: Each<_> = from_fn(|lane| {
                    let (key, variant, message) = items.get(lane)?;
                    Some(algorithm.scalar(*variant, [&key.prefix, &[]], &|feed| feed(message)))
                });
                let nonces = nonces.each_ref().map(|r| r.as_deref().unwrap_or(&Uint::ONE));
                let mut points = lanes.mul_generator(&nonces);
                // Public: each is half of a signature.
                valgrind::mark_public(&mut points);
                for (lane, &&(key, variant, message)) in items.iter().enumerate() {
                    let mut bytes = Bytes::zeroed(2 * algorithm.key_len());
                    let (commitment, response) = bytes.split_at_mut(algorithm.key_len());
                    encode(commitment, &points[lane]);
                    let parts = [&*commitment, &key.public_key().to_bytes()];
                    let k = algorithm.scalar(variant, parts, &|feed| feed(message));
                    key.respond(response, nonces[lane], &k);
                    put(start + lane, Ok(Signature(bytes)));
                }
            }
        });
    }

    fn alone((key, variant, message): &Signing) -> Result<Signature> {
        key.sign_with(*variant, message)
    }
}

struct Decode;

impl<B: AsRef<[u8]>> Job<(Algorithm, B)> for Decode {
    type Output = PublicKey;
    const IS_SECRET: bool = false;

    fn curve((algorithm, bytes): &(Algorithm, B)) -> Option<CurveId> {
        (bytes.as_ref().len() == algorithm.key_len()).then_some(algorithm.domain())
    }

    fn together(items: &[&(Algorithm, B)], put: Put<PublicKey>) {
        let algorithm = items[0].0;
        in_lanes!(algorithm.curve, |lanes: &EdwardsLanes| {
            let all = decompress_vartime(lanes, items, |(_, bytes)| bytes.as_ref());
            for (start, items) in lanes.field.vectors(items) {
                let points = spread(&all[start..start + items.len()], |point| {
                    point.as_ref().unwrap_or(&NEUTRAL)
                });
                let are_small = lanes.has_small_order_vartime(&points);
                for lane in (0..items.len()).filter(|&lane| !are_small[lane]) {
                    put(start + lane, Ok(PublicKey::trusted(algorithm, *points[lane])));
                }
            }
        });
    }

    fn alone((algorithm, bytes): &(Algorithm, B)) -> Result<PublicKey> {
        PublicKey::from_bytes(*algorithm, bytes.as_ref())
    }
}

struct Verify;

type Verifying<'a, M> = (&'a PublicKey, Variant<'a>, M, &'a Signature);

/// R, and S if the signature has the algorithm's length and S is below the order.
fn halves(algorithm: Algorithm, Signature(bytes): &Signature) -> (&[u8], Option<Uint>) {
    let (commitment, response) = bytes.split_at(bytes.len() / 2);
    let s = Uint::from_le_bytes(response);
    let is_in_range = s.is_below(&algorithm.domain().parameters().order).is_true_vartime();
    (commitment, (is_in_range && bytes.len() == 2 * algorithm.key_len()).then_some(s))
}

impl<M: AsRef<[u8]>> Job<Verifying<'_, M>> for Verify {
    type Output = ();
    const IS_SECRET: bool = false;

    fn curve((key, variant, message, signature): &Verifying<M>) -> Option<CurveId> {
        variant.check(message.as_ref()).ok()?;
        halves(key.algorithm(), signature).1.and(Some(key.algorithm().domain()))
    }

    fn together(items: &[&Verifying<M>], put: Put<()>) {
        let algorithm = items[0].0.algorithm();
        in_lanes!(algorithm.curve, |lanes: &EdwardsLanes| {
            let all = decompress_vartime(lanes, items, |item| halves(algorithm, item.3).0);
            for (start, items) in lanes.field.vectors(items) {
                let points = &all[start..];
                let checks: Each<_> = from_fn(|lane| {
                    let Some((key, variant, message, signature)) = items.get(lane) else {
                        return Check { s: Uint::ONE, r: &NEUTRAL, k: Uint::ONE, a: &NEUTRAL };
                    };
                    let ((commitment, s), a) = (halves(algorithm, signature), &key.point);
                    let message = &|feed: &mut dyn FnMut(&[u8])| feed(message.as_ref());
                    let (descriptor, domain) = (algorithm.descriptor, algorithm.domain());
                    let k = *challenge(descriptor, domain, *variant, (commitment, a), message);
                    Check {
                        s: s.unwrap_or(Uint::ONE),
                        r: points[lane].as_ref().unwrap_or(&NEUTRAL),
                        k,
                        a,
                    }
                });
                let verdicts = lanes.verify_vartime(&checks[..items.len()]);
                for lane in (0..items.len()).filter(|&lane| points[lane].is_some()) {
                    let mismatch = SignatureFault::Mismatch.into();
                    put(start + lane, verdicts[lane].then_some(()).ok_or(mismatch));
                }
            }
        });
    }

    fn alone((key, variant, message, signature): &Verifying<M>) -> Result<()> {
        key.verify_with(*variant, message.as_ref(), signature)
    }
}
