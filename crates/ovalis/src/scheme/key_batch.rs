//! Public keys and Diffie-Hellman for many keys at once.

use zeroize::Zeroizing;

use super::batch::{self, CurveId, Job, Put, for_each, plain};
use super::{PublicKey, SecretKey, SharedSecret};
use crate::arch::valgrind;
use crate::curve::mul::lanes::spread;
use crate::curve::weierstrass::WeierstrassLanes;
use crate::curve::{Group, SubgroupPoint};
use crate::int::Uint;
use crate::{CurveRef, Result, SecretBytes};

impl<C: CurveRef> SecretKey<C> {
    /// So many keys from [`generate`](Self::generate), each with its public key. This is a
    /// [batch](crate#batches).
    #[cfg(feature = "std")]
    pub fn generate_batch(
        curve: C,
        count: usize,
    ) -> impl Iterator<Item = Result<(Self, PublicKey<C>)>> {
        batch::run(
            batch::WithPublicKey(Publish),
            (0..count).map(move |_| Self::generate(curve.clone())),
        )
    }

    /// [`public_key`](Self::public_key) for each key, as a [batch](crate#batches).
    pub fn public_key_batch<'a>(
        keys: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = Result<PublicKey<C>>>
    where
        C: 'a,
    {
        batch::run(Publish, keys.into_iter())
    }

    /// [`derive`](Self::derive) for each key and peer, as a [batch](crate#batches).
    pub fn derive_batch<'a, D: CurveRef + 'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey<D>)>,
    ) -> impl Iterator<Item = Result<SharedSecret>>
    where
        C: 'a,
    {
        batch::run(Derive::<false>, items.into_iter())
    }

    /// [`derive_cofactor`](Self::derive_cofactor) for each key and peer, as a
    /// [batch](crate#batches).
    pub fn derive_cofactor_batch<'a, D: CurveRef + 'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey<D>)>,
    ) -> impl Iterator<Item = Result<SharedSecret>>
    where
        C: 'a,
    {
        batch::run(Derive::<true>, items.into_iter())
    }
}

struct Publish;

impl<C: CurveRef> Job<&SecretKey<C>> for Publish {
    type Output = PublicKey<C>;
    const IS_SECRET: bool = true;

    fn curve(key: &&SecretKey<C>) -> Option<CurveId> {
        plain(key.curve())
    }

    fn together(keys: &[&&SecretKey<C>], put: Put<PublicKey<C>>) {
        let curve = keys[0].curve();
        in_lanes!(curve.group(), |lanes: &WeierstrassLanes| {
            for (start, keys) in lanes.field.vectors(keys) {
                let points = lanes.mul_generator(&spread(keys, |key| &*key.scalar), curve.table());
                for ((position, key), mut point) in (start..).zip(keys).zip(points) {
                    // Public: it is a public key.
                    valgrind::mark_public(&mut point);
                    put(position, Ok(SubgroupPoint::trusted(key.curve().clone(), point).into()));
                }
            }
        });
    }

    fn alone(key: &&SecretKey<C>) -> Result<PublicKey<C>> {
        key.public_key()
    }
}

struct Derive<const HAS_COFACTOR: bool>;

type Pair<'a, C, D> = (&'a SecretKey<C>, &'a PublicKey<D>);

impl<C: CurveRef, D: CurveRef, const HAS_COFACTOR: bool> Job<Pair<'_, C, D>>
    for Derive<HAS_COFACTOR>
{
    type Output = SharedSecret;
    const IS_SECRET: bool = true;

    fn curve((key, peer): &Pair<C, D>) -> Option<CurveId> {
        let domain = key.curve().domain();
        key.policy().check_curve(domain).ok()?;
        plain(key.curve()).filter(|_| domain == peer.curve().domain())
    }

    fn together(pairs: &[&Pair<C, D>], put: Put<SharedSecret>) {
        let group = pairs[0].0.curve().group();
        let domain = group.domain();
        in_lanes!(group, |lanes: &WeierstrassLanes| {
            let scalars = Zeroizing::new(for_each(
                pairs,
                || Uint::ONE,
                |(key, _)| match HAS_COFACTOR {
                    true => domain.order().mul(&key.scalar, &domain.parameters().cofactor),
                    false => *key.scalar,
                },
            ));
            for (start, pairs) in lanes.field.vectors(pairs) {
                let k = spread(&scalars[start..start + pairs.len()], |scalar| scalar);
                let points = lanes.mul(&k, &spread(pairs, |(_, peer)| &peer.point().coordinates));
                for (position, point) in (start..).zip(&points[..pairs.len()]) {
                    // Public: with valid keys only a fault makes it neutral.
                    if !point.neutral.declassify() {
                        let mut secret = SecretBytes::zeroed(domain.field_bytes());
                        point.x.write_be_bytes(&mut secret.0);
                        put(position, Ok(secret));
                    }
                }
            }
        });
    }

    fn alone((key, peer): &Pair<C, D>) -> Result<SharedSecret> {
        if HAS_COFACTOR { key.derive_cofactor(peer) } else { key.derive(peer) }
    }
}
