//! Public keys and shared secrets for many keys at once.

use super::{Algorithm, PublicKey, SecretKey, clamp, read_low_bits};
use crate::arch::valgrind;
use crate::curve::edwards::{EdwardsLanes, LadderLanes};
use crate::curve::mul::lanes::spread;
use crate::int::Uint;
use crate::scheme::batch::{self, CurveId, Job, Put};
use crate::{Bytes, Result, SecretBytes, SharedSecret};

impl SecretKey {
    /// So many keys from [`generate`](Self::generate), each with its public key. This is a
    /// [batch](crate#batches).
    #[cfg(feature = "std")]
    pub fn generate_batch(
        algorithm: Algorithm,
        count: usize,
    ) -> impl Iterator<Item = Result<(Self, PublicKey)>> {
        batch::run(
            batch::WithPublicKey(Publish),
            (0..count).map(move |_| Self::generate(algorithm)),
        )
    }

    /// [`public_key`](Self::public_key) for each key, as a [batch](crate#batches).
    pub fn public_key_batch<'a>(
        keys: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = Result<PublicKey>> {
        batch::run(Publish, keys.into_iter())
    }

    /// [`derive`](Self::derive) for each key and peer, as a [batch](crate#batches).
    pub fn derive_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey)>,
    ) -> impl Iterator<Item = Result<SharedSecret>> {
        batch::run(Derive, items.into_iter())
    }

    /// The curve, unless it is hardened. The lanes have no countermeasures.
    fn plain(&self) -> Option<CurveId> {
        self.algorithm.hardened.is_none().then_some(self.algorithm.domain())
    }

    /// The caller wipes the stack.
    fn clamped(&self) -> Uint {
        let mut scalar = Uint::ZERO;
        clamp(&mut scalar, self.algorithm.domain(), &self.bytes);
        scalar
    }
}

struct Publish;

impl Job<&SecretKey> for Publish {
    type Output = PublicKey;
    const IS_SECRET: bool = true;

    fn curve(key: &&SecretKey) -> Option<CurveId> {
        key.plain()
    }

    fn together(keys: &[&&SecretKey], put: Put<PublicKey>) {
        let order = keys[0].algorithm.domain().order();
        in_lanes!(keys[0].algorithm.base, |lanes: &EdwardsLanes| {
            for (start, keys) in lanes.field.vectors(keys) {
                let scalars =
                    spread(keys, |key| order.reduce(key.clamped().low_words(order.len())));
                let mut all = lanes.montgomery_base(&scalars.each_ref());
                // Public: they are public keys.
                valgrind::mark_public(&mut all);
                for ((position, SecretKey { algorithm, .. }), u) in (start..).zip(keys).zip(all) {
                    let mut bytes = Bytes::zeroed(algorithm.key_len());
                    u.write_le_bytes(&mut bytes);
                    put(position, Ok(PublicKey { algorithm: *algorithm, bytes }));
                }
            }
        });
    }

    fn alone(key: &&SecretKey) -> Result<PublicKey> {
        key.public_key()
    }
}

struct Derive;

type Pair<'a> = (&'a SecretKey, &'a PublicKey);

impl Job<Pair<'_>> for Derive {
    type Output = SharedSecret;
    const IS_SECRET: bool = true;

    fn curve((key, peer): &Pair) -> Option<CurveId> {
        key.plain().filter(|_| key.bytes.len() == peer.bytes.len())
    }

    fn together(pairs: &[&Pair], put: Put<SharedSecret>) {
        let algorithm: Algorithm = pairs[0].0.algorithm;
        in_lanes!(algorithm.montgomery, |lanes: &LadderLanes| {
            for (start, pairs) in lanes.field.vectors(pairs) {
                let scalars = spread(pairs, |(key, _)| key.clamped());
                let peers = spread(pairs, |(_, peer)| {
                    let mut u = Uint::ZERO;
                    read_low_bits(&mut u, &peer.bytes, algorithm.domain().field_bits());
                    u
                });
                let all = lanes.mul(&scalars.each_ref(), &peers.each_ref());
                for (position, u) in (start..).zip(&all[..pairs.len()]) {
                    // Public: it is zero for every key if the peer has small order, and otherwise
                    // for almost no key.
                    if !u.is_zero().declassify() {
                        let mut secret = SecretBytes::zeroed(algorithm.key_len());
                        u.write_le_bytes(&mut secret.0);
                        put(position, Ok(secret));
                    }
                }
            }
        });
    }

    fn alone((key, peer): &Pair) -> Result<SharedSecret> {
        key.derive(peer)
    }
}
