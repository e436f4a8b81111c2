//! The keys that a batch has met lately, with tables for those that repeat.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ovalis::{Curve, CurveRef, Hash};

use super::Batch;
use super::line::unprefixed;
use crate::error::invalid;
use crate::{
    Algorithm, Error, Message, PreparedKey, PublicKey, Reader, Result, Verified, Verifying, curves,
};

/// How many keys are remembered, how many of them have a table, and how many curves are given one.
const KEYS: usize = 4096;
const TABLES: usize = 128;
const CURVES: usize = 8;
/// By this many uses, a table would have paid for itself.
const USES_BEFORE_TABLE: u32 = 16;

pub struct Entry {
    pub key: PublicKey,
    uses: AtomicU32,
    /// Whether it was used since the last sweep.
    is_recent: AtomicBool,
    prepared: OnceLock<PreparedKey>,
}

impl Entry {
    fn new(key: PublicKey) -> Arc<Self> {
        let (uses, is_recent, prepared) = Default::default();
        Arc::new(Self { key, uses, is_recent, prepared })
    }
}

pub struct Keys {
    default: Option<Arc<Entry>>,
    curve: Option<Curve>,
    /// By the digest of the key's text and its curve's name, so that an entry's size is fixed.
    entries: Mutex<HashMap<[u8; 32], Arc<Entry>>>,
    /// The tables made, and the uses of repeated keys that found none free, since the last sweep.
    tables: AtomicUsize,
    curves: Mutex<Vec<Curve>>,
}

impl Keys {
    pub fn new(batch: &Batch) -> Self {
        let (entries, tables, curves) = Default::default();
        let default = batch.key.clone().map(Entry::new);
        let of_key = || batch.key.as_ref()?.algorithm().curve().cloned();
        Self { default, curve: batch.curve.clone().or_else(of_key), entries, tables, curves }
    }

    /// The key of a line, from the JSON of its `key` and the name of its `curve`.
    pub fn get(&self, json: Option<&str>, curve: Option<&str>) -> Result<Arc<Entry>> {
        let Some(json) = json else {
            self.curve_of_line(curve)?;
            return self.default.clone().ok_or_else(|| invalid("line", "it has no key"));
        };
        let mut hasher = ovalis::Hasher::new(Hash::SHA256);
        // JSON has no zero byte.
        [json, "\0", curve.unwrap_or("\0")].iter().for_each(|part| hasher.update(part.as_bytes()));
        let mut name = [0; 32];
        name.copy_from_slice(&hasher.finish());
        if let Some(entry) = lock(&self.entries).get(&name) {
            return Ok(entry.clone());
        }
        let entry = self.read(json, curve)?;
        let mut entries = lock(&self.entries);
        if entries.len() >= KEYS {
            self.sweep(&mut entries);
        }
        Ok(entries.entry(name).or_insert(entry).clone())
    }

    /// A line may name a curve only where the batch has none, or has the same.
    fn curve_of_line(&self, name: Option<&str>) -> Result<Option<Curve>> {
        match (name.map(curves::named).transpose()?, &self.curve) {
            (Some(named), Some(own))
                if Algorithm::on(named.clone()) != Algorithm::on(own.clone()) =>
            {
                let (named, own) = (curves::label(&named), curves::label(own));
                Err(Error::Unsuitable(format!("its curve is {named}, and the batch's is {own}")))
            }
            (named, own) => Ok(named.or_else(|| own.clone())),
        }
    }

    fn read(&self, json: &str, curve: Option<&str>) -> Result<Arc<Entry>> {
        let curve = self.curve_of_line(curve)?;
        // What is not a string is a JWK or an array of bytes.
        let text = serde_json::from_str::<String>(json).ok();
        let text = unprefixed(text.as_deref().unwrap_or(json));
        let key = Reader::new().with_curve(curve).public_key(text.as_bytes())?;
        match &self.default {
            None => Ok(Entry::new(key)),
            Some(default) if default.key == key => {
                let both = crate::key::merged(default.key.restrictions, key.restrictions)?;
                let is_same = both == default.key.restrictions;
                Ok(if is_same { default.clone() } else { Entry::new(key.with_restrictions(both)) })
            }
            Some(_) => Err(Error::Unsuitable("its key is not the one given for the batch".into())),
        }
    }

    /// Keeps only the keys that have a table and are still in use.
    fn sweep(&self, entries: &mut HashMap<[u8; 32], Arc<Entry>>) {
        let is_default =
            |entry: &Arc<Entry>| self.default.as_ref().is_some_and(|d| Arc::ptr_eq(d, entry));
        entries.retain(|_, entry| {
            !is_default(entry)
                && entry.is_recent.swap(false, Relaxed)
                && entry.prepared.get().is_some()
        });
        self.tables.store(entries.len(), Relaxed);
    }

    pub fn verify(
        &self,
        entry: &Entry,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Result<Verified> {
        match self.prepared(entry)? {
            Some(prepared) => prepared.verify(message, signature, options),
            None => entry.key.verify(message, signature, options),
        }
    }

    fn prepared<'a>(&self, entry: &'a Entry) -> Result<Option<&'a PreparedKey>> {
        if let Some(prepared) = entry.prepared.get() {
            entry.is_recent.store(true, Relaxed);
            return Ok(Some(prepared));
        }
        // Every so many uses, so that one thread makes the table while the others go on.
        if !(entry.uses.fetch_add(1, Relaxed) + 1).is_multiple_of(USES_BEFORE_TABLE) {
            return Ok(None);
        }
        match self.tables.fetch_add(1, Relaxed) {
            ..TABLES => {}
            // The keys that have the tables may have gone out of use.
            KEYS.. => {
                self.sweep(&mut lock(&self.entries));
                return Ok(None);
            }
            _ => return Ok(None),
        }
        let prepared = entry.key.prepare_with(|curve| self.with_table(curve))?;
        Ok(Some(entry.prepared.get_or_init(|| prepared)))
    }

    /// The keys of one curve share its table.
    fn with_table(&self, curve: &Curve) -> Result<Curve> {
        let mut curves = lock(&self.curves);
        if let Some(known) = curves.iter().find(|known| *known == curve) {
            return Ok(known.clone());
        }
        let prepared = curve.clone().with_table()?;
        if curve.table().is_none() && curves.len() < CURVES {
            curves.push(prepared.clone());
        }
        Ok(prepared)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
