//! A chunk of items through the library's batch calls. Each function gives a result to the items that
//! it can, and leaves any other, and so every refusal of an argument, to the single call.

use core::array::from_fn;

use ovalis::front::{KeyRef, Message, staged::EcdsaCheck};
use ovalis::{PreparedKey, eddsa, scrubbed_to, xdh};

use super::{CHUNK, DeriveItem, Results, SignItem, VerifyItem};
use crate::arguments::Output;
use crate::curve::Handle;
use crate::object::{Object, Place};
use crate::private_key::PrivateKey;
use crate::public_key::{Ec, PublicKey};
use crate::signing::{Signer, Verifier};
use crate::status::Result;

type SecretKey = ovalis::SecretKey<&'static Handle>;
type EcKey = ovalis::PublicKey<&'static Handle>;

/// The stack in which a chunk's secrets are staged and moved, above the library's own wipe.
const MOVING_BYTES: usize = 96 * 1024;

/// The longest message that EdDSA signs in lanes. It reads a message twice, and two readings that
/// differ would give the key away, so it is given a copy.
const LONGEST_COPY: usize = 512;

/// What `stage` gives for each of `len` places.
fn staged<T>(len: usize, mut stage: impl FnMut(usize) -> Option<T>) -> [Option<T>; CHUNK] {
    from_fn(|place| if place < len { stage(place) } else { None })
}

/// Gives each job that was staged the result that `finish` makes of its answer.
fn finish<J, A>(
    results: &mut Results,
    jobs: &[Option<J>; CHUNK],
    answers: impl Iterator<Item = ovalis::Result<A>>,
    finish: impl Fn(&J, ovalis::Result<A>) -> Result,
) {
    let waiting =
        results.iter_mut().zip(jobs).filter_map(|(result, job)| Some((result, job.as_ref()?)));
    waiting.zip(answers).for_each(|((result, job), answer)| *result = Some(finish(job, answer)));
}

/// # Safety
/// The contract.
pub unsafe fn sign(
    items: &mut [SignItem],
    results: &mut Results,
    signer: Signer,
    is_prehashed: bool,
) {
    // SAFETY: the caller's promise.
    let parts = staged(items.len(), |place| unsafe {
        let item = &mut items[place];
        Some((item.key?, item.message.get().ok()?, item.output().ok()?))
    });
    scrubbed_to::<MOVING_BYTES, _>(|| {
        sign_ecdsa(&parts, results, signer, is_prehashed);
        sign_eddsa(&parts, results, signer, is_prehashed);
    });
}

type SignParts<'a> = [Option<(&'a PrivateKey, &'a [u8], Output)>; CHUNK];

fn message(data: &[u8], is_prehashed: bool) -> Message<'_> {
    if is_prehashed { Message::Digest(data) } else { Message::Bytes(data) }
}

#[inline(never)]
fn sign_ecdsa(parts: &SignParts, results: &mut Results, signer: Signer, is_prehashed: bool) {
    let mut inputs = [const { None }; CHUNK];
    let jobs = staged(CHUNK, |place| {
        let (object, data, out) = parts[place].as_ref()?;
        let (key, message) =
            (object.front(object.get::<SecretKey>().ok()?).ok()?, message(data, is_prehashed));
        let options = signer.options(object, &key, message, out).ok()?;
        inputs[place] = Some(key.stage_sign(message, &options, &mut signer.random())?);
        Some((key, options, out))
    });
    let signatures = SecretKey::sign_prehashed_batch(inputs.into_iter().flatten());
    finish(results, &jobs, signatures, |(key, options, out), signature| {
        out.put(&key.finish_sign(signature?, options))
    });
}

#[inline(never)]
fn sign_eddsa(parts: &SignParts, results: &mut Results, signer: Signer, is_prehashed: bool) {
    let copies = staged(CHUNK, |place| {
        let (object, data, _) = parts[place].as_ref()?;
        let (key, mut copy) = (object.get::<eddsa::SecretKey>().ok()?, [0; LONGEST_COPY]);
        copy.get_mut(..data.len())?.copy_from_slice(data);
        Some((key, copy))
    });
    zeroize::optimization_barrier(&copies);
    let jobs = staged(CHUNK, |place| {
        let ((object, data, out), (key, copy)) = (parts[place].as_ref()?, copies[place].as_ref()?);
        let (front, message) =
            (object.front(*key).ok()?, message(&copy[..data.len()], is_prehashed));
        let options = signer.options(object, &front, message, out).ok()?;
        Some((*key, front.stage_sign(message, &options)?, out))
    });
    let inputs =
        jobs.iter().flatten().map(|(key, input, _)| (*key, input.variant(), input.bytes()));
    finish(results, &jobs, eddsa::SecretKey::sign_with_batch(inputs), |(.., out), signature| {
        out.put(&signature?.to_bytes())
    });
}

/// # Safety
/// The contract.
pub unsafe fn verify(items: &mut [VerifyItem], results: &mut Results, verifier: Verifier) {
    let parts = staged(items.len(), |place| {
        let VerifyItem { key, message, signature, .. } = items[place];
        verifier.hash?;
        // SAFETY: the caller's promise.
        unsafe { Some((key?, message.get().ok()?, signature.get().ok()?)) }
    });
    verify_ecdsa(&parts, results, verifier);

    let jobs = staged(CHUNK, |place| {
        let (object, data, signature) = parts[place]?;
        let key = object.get::<eddsa::PublicKey>().ok()?;
        let (message, options) = verifier.options::<eddsa::PublicKey>(object, data).ok()?;
        Some((
            key,
            object.front(key).ok()?.stage_verify(message, [signature].into_iter(), &options)?,
        ))
    });
    let checks = jobs.iter().flatten();
    let checks =
        checks.map(|(key, (input, signature))| (*key, input.variant(), input.bytes(), signature));
    finish(results, &jobs, eddsa::PublicKey::verify_with_batch(checks), |_, verdict| Ok(verdict?));
}

type VerifyParts<'a> = [Option<(&'a PublicKey, &'a [u8], &'a [u8])>; CHUNK];

fn verify_ecdsa(parts: &VerifyParts, results: &mut Results, verifier: Verifier) {
    let stage = |place: usize, key: KeyRef<EcKey>| -> Option<(usize, EcdsaCheck)> {
        let (object, data, signature) = parts[place]?;
        let (message, options) = verifier.options::<EcKey>(object, data).ok()?;
        Some((place, key.stage_verify(message, [signature].into_iter(), &options)?))
    };
    let conclude = |(place, check): &(usize, EcdsaCheck), verdict| -> Result {
        let Some((object, data, signature)) = parts[*place] else { unreachable!("it was staged") };
        let (message, options) = verifier.options::<EcKey>(object, data)?;
        let key = object.ec(&object.curve()?.handle)?;
        Ok(key
            .finish_verify((check, verdict), message, [signature].into_iter(), &options)
            .map(drop)?)
    };
    let held = |place: usize| {
        let (object, ..) = parts[place]?;
        Some((object.get().ok()?, object.ec(&object.curve().ok()?.handle).ok()?))
    };

    let jobs = staged(CHUNK, |place| match held(place)? {
        (Ec::Plain(key), front) => Some((key, stage(place, front)?)),
        _ => None,
    });
    let checks =
        jobs.iter().flatten().map(|(key, (_, check))| (*key, &check.digest, &check.signature));
    finish(results, &jobs, EcKey::verify_prehashed_batch(checks), |(_, job), verdict| {
        conclude(job, verdict)
    });

    let jobs = staged(CHUNK, |place| match held(place)? {
        (Ec::Prepared(key), front) => Some((key, stage(place, front)?)),
        _ => None,
    });
    let checks =
        jobs.iter().flatten().map(|(key, (_, check))| (*key, &check.digest, &check.signature));
    finish(results, &jobs, PreparedKey::verify_prehashed_batch(checks), |(_, job), verdict| {
        conclude(job, verdict)
    });
}

/// # Safety
/// The contract.
pub unsafe fn derive(items: &mut [DeriveItem], results: &mut Results) {
    let parts = staged(items.len(), |place| {
        let item = &mut items[place];
        // SAFETY: the caller's promise.
        let (key, peer, out) = (item.key?, item.peer?, unsafe { item.output() }.ok()?);
        out.require(key.curve().ok()?.domain().field_bytes()).ok()?;
        Some((key, peer, out))
    });
    scrubbed_to::<MOVING_BYTES, _>(|| {
        let jobs = staged(CHUNK, |place| {
            let (key, peer, out) = parts[place].as_ref()?;
            let handle = &key.curve().ok()?.handle;
            Some((key.ec(handle).ok()?.allowed_to_derive(&peer.ec(handle).ok()?).ok()?, out))
        });
        let secrets = SecretKey::derive_batch(jobs.iter().flatten().map(|(pair, _)| *pair));
        finish(results, &jobs, secrets, |(_, out), secret| out.put(&secret?));

        let jobs = staged(CHUNK, |place| {
            let (key, peer, out) = parts[place].as_ref()?;
            let ours = key.front(key.get::<xdh::SecretKey>().ok()?).ok()?;
            Some((ours.allowed_to_derive(&peer.front(peer.get().ok()?).ok()?).ok()?, out))
        });
        let secrets = xdh::SecretKey::derive_batch(jobs.iter().flatten().map(|(pair, _)| *pair));
        finish(results, &jobs, secrets, |(_, out), secret| out.put(&secret?));
    });
}

pub fn publish(keys: &mut [PublicKey], results: &mut Results, private_keys: &[PrivateKey]) {
    let start = keys.as_mut_ptr();
    let fill = |place: usize, put: &dyn Fn(&Place<PublicKey>) -> Result| {
        // SAFETY: the place is within the keys, which are borrowed.
        unsafe { Place::new(start.add(place))? }.fill(|key| {
            put(key)?;
            key.bind(private_keys[place].terms()?.of_public_half());
            Ok(())
        })
    };

    let jobs =
        staged(keys.len(), |place| Some((place, private_keys[place].get::<SecretKey>().ok()?)));
    let halves = SecretKey::public_key_batch(jobs.iter().flatten().map(|(_, key)| *key));
    finish(results, &jobs, halves, |&(place, _), half| {
        fill(place, &|key| key.put_ec(private_keys[place].curve()?, &half))
    });

    let jobs = staged(keys.len(), |place| {
        Some((place, private_keys[place].get::<xdh::SecretKey>().ok()?))
    });
    let halves = xdh::SecretKey::public_key_batch(jobs.iter().flatten().map(|(_, key)| *key));
    finish(results, &jobs, halves, |&(place, _), half| {
        fill(place, &|key| key.put(private_keys[place].curve()?, half.clone()?))
    });
}
