//! New keys.

use ovalis::{OsRng, Policy, eddsa, rsa, xdh};

use crate::lanes::moving_secrets;
use crate::{Algorithm, Error, PrivateKey, PublicKey, Result, moving_rsa_key};

impl PrivateKey {
    /// A new key from the operating system's randomness.
    pub fn generate(algorithm: &Algorithm, policy: Policy) -> Result<Self> {
        Ok(match algorithm {
            Algorithm::Ec(curve) => {
                ovalis::SecretKey::generate_with(curve.clone(), &mut OsRng, policy)?.into()
            }
            Algorithm::EdDsa(algorithm) => eddsa::SecretKey::generate(*algorithm)?.into(),
            Algorithm::Xdh(algorithm) => xdh::SecretKey::generate(*algorithm)?.into(),
            &Algorithm::Rsa(bits) => {
                let generate =
                    || rsa::SecretKey::generate_with(bits, &mut OsRng, policy, &mut |_| ());
                moving_rsa_key(|| generate().map(Self::from))?
            }
        })
    }

    /// `count` new keys, each with its public key. A failure is that of the algorithm, the policy
    /// or the system's randomness, and so is the whole batch's.
    pub fn generate_batch(
        algorithm: &Algorithm,
        policy: Policy,
        count: usize,
    ) -> Result<Vec<(Self, PublicKey)>> {
        moving_secrets(|| Self::generate_pairs(algorithm, policy, count))
    }

    fn generate_pairs(
        algorithm: &Algorithm,
        policy: Policy,
        count: usize,
    ) -> Result<Vec<(Self, PublicKey)>> {
        // With room for all of them, so that no copy of a secret is left behind.
        let mut pairs = Vec::new();
        let too_many = |_| Error::Unsuitable(format!("{count} keys do not fit in memory"));
        pairs.try_reserve_exact(count).map_err(too_many)?;
        match algorithm {
            // The library's batch has the modern policy.
            Algorithm::Ec(curve) if !algorithm.is_legacy() => {
                for pair in ovalis::SecretKey::generate_batch(curve.clone(), count) {
                    let (key, public) = pair?;
                    pairs.push((key.with_policy(policy).into(), public.into()));
                }
            }
            &Algorithm::EdDsa(algorithm) => {
                for key in eddsa::SecretKey::generate_batch(algorithm, count) {
                    let key = key?;
                    let public = key.public_key().clone();
                    pairs.push((key.into(), public.into()));
                }
            }
            &Algorithm::Xdh(algorithm) => {
                for pair in xdh::SecretKey::generate_batch(algorithm, count) {
                    let (key, public) = pair?;
                    pairs.push((key.into(), public.into()));
                }
            }
            Algorithm::Ec(_) | Algorithm::Rsa(_) => {
                for _ in 0..count {
                    let key = Self::generate(algorithm, policy)?;
                    let public = key.public_key()?;
                    pairs.push((key, public));
                }
            }
        }
        Ok(pairs)
    }
}
