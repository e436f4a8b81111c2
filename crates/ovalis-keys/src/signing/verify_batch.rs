//! Many verifications in one call.

use std::cell::LazyCell;

use ovalis::eddsa;
use ovalis::front::staged::EcdsaCheck;
use ovalis::front::{self, KeyRef};

use super::{Message, Table, Verifier, readings};
use crate::lanes::Results;
use crate::{PublicKey, PublicMaterial, Result, Verified, Verifying, armor};

type Item<'a> = (Verifier<'a>, Message<'a>, &'a [u8], &'a Verifying<'a>);

impl PublicKey {
    /// [`verify`](Self::verify) for each key, message, signature and options. A key is a
    /// `&PublicKey`, a `&PreparedKey`, or a [`Verifier`] for either.
    ///
    /// Each signature is checked by its own equation, and has its own verdict.
    #[must_use = "a signature is valid only if its result is `Ok`"]
    pub fn verify_batch<'a>(
        items: impl IntoIterator<
            Item = (impl Into<Verifier<'a>>, Message<'a>, &'a [u8], &'a Verifying<'a>),
        >,
    ) -> Vec<Result<Verified>> {
        let items = (items.into_iter())
            .map(|(key, message, signature, options)| (key.into(), message, signature, options));
        verify_all(items.collect())
    }
}

fn verify_all(items: Vec<Item>) -> Vec<Result<Verified>> {
    let mut results = Results::new(&items, |(verifier, ..)| verifier.key.domain());
    verify_ecdsa(&items, &mut results);
    verify_eddsa(&items, &mut results);
    results.complete(items, |(key, message, signature, options)| {
        key.verify(message, signature, options)
    })
}

/// An ECDSA verification between its two stages.
struct Ecdsa<'a> {
    key: KeyRef<'a, ovalis::PublicKey>,
    message: front::Message<'a>,
    check: EcdsaCheck,
}

impl<'a> Ecdsa<'a> {
    fn stage((verifier, message, signature, options): &Item<'a>) -> Option<Self> {
        let (key, message) = (verifier.on_curve()?, message.in_memory()?);
        let unarmored = LazyCell::new(|| armor::remove(signature));
        let check = key.stage_verify(message, readings(signature, &unarmored), options)?;
        Some(Self { key, message, check })
    }

    fn finish(&self, item: &Item, verdict: ovalis::Result<()>) -> Result<Verified> {
        let (_, _, signature, options) = item;
        let unarmored = LazyCell::new(|| armor::remove(signature));
        let readings = readings(signature, &unarmored);
        Ok(self.key.finish_verify((&self.check, verdict), self.message, readings, options)?)
    }
}

fn verify_ecdsa(items: &[Item], results: &mut Results<Verified>) {
    let table = |place: usize| items[place].0.table;
    let finish = |place, (job, verdict): (&Ecdsa, _)| job.finish(&items[place], verdict);

    let fresh =
        results.stage(|place| table(place).is_none().then(|| Ecdsa::stage(&items[place]))?);
    let checks = (fresh.jobs.iter())
        .map(|Ecdsa { key, check, .. }| (key.material(), &check.digest, &check.signature));
    let verdicts = ovalis::PublicKey::verify_prehashed_batch(checks);
    results.fill(&fresh.places, fresh.jobs.iter().zip(verdicts), finish);

    let prepared = results.stage(|place| Some((table(place)?, Ecdsa::stage(&items[place])?)));
    let checks = (prepared.jobs.iter())
        .map(|(table, Ecdsa { check, .. })| (*table, &check.digest, &check.signature));
    let verdicts = Table::verify_prehashed_batch(checks);
    results.fill(&prepared.places, prepared.jobs.iter().map(|(_, job)| job).zip(verdicts), finish);
}

fn verify_eddsa(items: &[Item], results: &mut Results<Verified>) {
    let staged = results.stage(|place| {
        let (Verifier { key, .. }, message, signature, options) = &items[place];
        let PublicMaterial::EdDsa(material) = &key.material else { return None };
        let unarmored = LazyCell::new(|| armor::remove(signature));
        let readings = readings(signature, &unarmored);
        Some((material, key.front(material).stage_verify(message.in_memory()?, readings, options)?))
    });
    let checks = (staged.jobs.iter())
        .map(|(key, (input, signature))| (*key, input.variant(), input.bytes(), signature));
    let verdicts = eddsa::PublicKey::verify_with_batch(checks);
    results.fill(&staged.places, verdicts, |_, verdict| Ok(verdict.map(|()| Verified::EDDSA)?));
}
