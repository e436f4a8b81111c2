//! Many signatures in one call.

use ovalis::{OsRng, SecretKey, eddsa};

use super::Message;
use crate::lanes::Results;
use crate::{PrivateKey, PrivateMaterial, Result, Signing};

type Item<'a> = (&'a PrivateKey, Message<'a>, &'a Signing<'a>);

impl PrivateKey {
    /// [`sign`](Self::sign) for each key, message and options.
    pub fn sign_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, Message<'a>, &'a Signing<'a>)>,
    ) -> Vec<Result<Vec<u8>>> {
        sign_all(Vec::from_iter(items))
    }
}

fn sign_all(items: Vec<Item>) -> Vec<Result<Vec<u8>>> {
    let mut results = Results::new(&items, |(key, ..)| key.domain());
    sign_ecdsa(&items, &mut results);
    sign_eddsa(&items, &mut results);
    results.complete(items, |(key, message, options)| key.sign(message, options))
}

fn sign_ecdsa(items: &[Item], results: &mut Results<Vec<u8>>) {
    // The jobs go straight to the library, so that no nonce's randomness is left on the heap.
    let (mut places, mut keys) = (Vec::new(), Vec::new());
    let jobs = results.jobs(&mut places, |place| {
        let (key, message, options) = &items[place];
        let PrivateMaterial::Ec(material) = &key.material else { return None };
        let key = key.front(material);
        let job = key.stage_sign(message.in_memory()?, options, &mut OsRng)?;
        keys.push(key);
        Some(job)
    });
    let signatures = Vec::from_iter(SecretKey::sign_prehashed_batch(jobs));
    results.fill(&places, keys.iter().zip(signatures), |place, (key, signature)| {
        let (.., options) = items[place];
        Ok(key.finish_sign(signature?, options).to_vec())
    });
}

fn sign_eddsa(items: &[Item], results: &mut Results<Vec<u8>>) {
    let staged = results.stage(|place| {
        let (key, message, options) = &items[place];
        let PrivateMaterial::EdDsa(material) = &key.material else { return None };
        Some((material, key.front(material).stage_sign(message.in_memory()?, options)?))
    });
    let jobs = staged.jobs.iter().map(|(key, input)| (*key, input.variant(), input.bytes()));
    let signatures = eddsa::SecretKey::sign_with_batch(jobs);
    results.fill(&staged.places, signatures, |_, signature| Ok(signature?.to_bytes().to_vec()));
}
