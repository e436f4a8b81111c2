//! The keys that a batch has met lately, with tables for those that repeat.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ovalis::{Curve, CurveRef, eddsa};

use super::Batch;
use super::key_text::{KeyText, Readers};
use crate::error::invalid;
use crate::read::{EncodedKey, Public};
use crate::{Error, PreparedKey, PublicKey, Result, Verifier};

/// How many keys are remembered, how many of them have a table, and how many curves are given one.
const KEYS: usize = 4096;
const TABLES: usize = 128;
const CURVES: usize = 8;
/// By about this many uses, a table would have paid for itself. On P-256 it takes some 30 uses with
/// AVX2's lanes, and some 100 with IFMA's.
const USES_BEFORE_TABLE: u32 = 64;

pub struct Entry {
    pub key: PublicKey,
    uses: AtomicU32,
    /// Whether it was used since the last sweep.
    is_recent: AtomicBool,
    prepared: OnceLock<Box<PreparedKey>>,
}

impl Entry {
    fn new(key: PublicKey) -> Arc<Self> {
        let (uses, is_recent, prepared) = Default::default();
        Arc::new(Self { key, uses, is_recent, prepared })
    }

    /// The key, with its table if it has one by now.
    pub fn verifier(&self) -> Verifier<'_> {
        self.prepared.get().map_or((&self.key).into(), |prepared| (&**prepared).into())
    }
}

/// A line's key, as far as it is read alone.
enum Lookup<'a> {
    Found(Arc<Entry>),
    /// A new EdDSA key, whose square root is taken in lanes with those of the other lines.
    Encoded(&'a KeyText<'a>, EncodedKey),
}

/// By [`KeyText::name`].
type Entries = HashMap<Box<[u8]>, Arc<Entry>>;

pub struct Keys {
    default: Option<Arc<Entry>>,
    curve: Option<Curve>,
    entries: Mutex<Entries>,
    /// Hashes of the names met lately. A key is remembered only when it is met again, so keys
    /// that never repeat cost little, and push no others out.
    met: Mutex<HashSet<u64>>,
    /// The tables made, and the uses of repeated keys that found none free, since the last sweep.
    tables: AtomicUsize,
    curves: Mutex<Vec<Curve>>,
}

impl Keys {
    pub fn new(batch: &Batch) -> Self {
        let (entries, met, tables, curves) = Default::default();
        let default = batch.key.clone().map(Entry::new);
        let of_key = || batch.key.as_ref()?.algorithm().curve().cloned();
        let curve = batch.curve.clone().or_else(of_key);
        Self { default, curve, entries, met, tables, curves }
    }

    /// The key of each line.
    pub fn get_all<'a>(
        &self,
        texts: impl Iterator<Item = &'a KeyText<'a>>,
    ) -> Vec<Result<Arc<Entry>>> {
        let (mut readers, storage) = (Readers::new(self.curve.as_ref()), &mut Vec::new());
        let lookups = Vec::from_iter(texts.map(|text| self.look_up(text, &mut readers, storage)));
        let decode = |algorithm| {
            let encoded = lookups.iter().filter_map(|lookup| match lookup {
                Ok(Lookup::Encoded(.., key)) if key.algorithm == algorithm => Some(&key.bytes),
                _ => None,
            });
            let keys = Vec::from_iter(eddsa::PublicKey::from_bytes_batch(algorithm, encoded));
            (algorithm, keys.into_iter())
        };
        let mut decoded = Vec::from_iter(eddsa::Algorithm::ALL.iter().copied().map(decode));
        let entry = |lookup| match lookup? {
            Lookup::Found(entry) => Ok(entry),
            Lookup::Encoded(text, encoded) => {
                let keys =
                    decoded.iter_mut().find(|(algorithm, _)| *algorithm == encoded.algorithm);
                let key = match keys.and_then(|(_, keys)| keys.next()) {
                    Some(Ok(key)) => key.into(),
                    // The reader words the fault.
                    _ => readers.of(text)?.public_key(text.content().as_bytes())?,
                };
                self.remember(text.name(storage).unwrap_or_default(), key)
            }
        };
        lookups.into_iter().map(entry).collect()
    }

    fn look_up<'a>(
        &self,
        text: &'a KeyText,
        readers: &mut Readers<'a>,
        storage: &mut Vec<u8>,
    ) -> Result<Lookup<'a>> {
        let Some(name) = text.name(storage) else {
            readers.of(text)?;
            let default = self.default.clone().ok_or_else(|| invalid("line", "it has no key"));
            return default.map(Lookup::Found);
        };
        if let Some(entry) = lock(&self.entries).get(name) {
            return Ok(Lookup::Found(entry.clone()));
        }
        match readers.of(text)?.public_key_or_encoded(text.content().as_bytes())? {
            Public::Key(key) => self.remember(name, key).map(Lookup::Found),
            Public::Encoded(encoded) => Ok(Lookup::Encoded(text, encoded)),
        }
    }

    fn remember(&self, name: &[u8], key: PublicKey) -> Result<Arc<Entry>> {
        let entry = match &self.default {
            None => Entry::new(key),
            Some(default) if default.key == key => {
                let both = crate::key::merged(default.key.restrictions, key.restrictions)?;
                let is_same = both == default.key.restrictions;
                if is_same { default.clone() } else { Entry::new(key.with_restrictions(both)) }
            }
            Some(_) => {
                return Err(Error::Unsuitable("its key is not the one given for the batch".into()));
            }
        };
        if self.is_new(name) {
            return Ok(entry);
        }
        let mut entries = lock(&self.entries);
        if entries.len() >= KEYS {
            self.sweep(&mut entries);
        }
        Ok(entries.entry(name.into()).or_insert(entry).clone())
    }

    /// Notes the name, and tells whether it was not met lately.
    fn is_new(&self, name: &[u8]) -> bool {
        let mut met = lock(&self.met);
        if met.len() >= 2 * KEYS {
            met.clear();
        }
        let hash = met.hasher().hash_one(name);
        met.insert(hash)
    }

    /// Keeps only the keys that have a table and are still in use.
    fn sweep(&self, entries: &mut Entries) {
        let is_default =
            |entry: &Arc<Entry>| self.default.as_ref().is_some_and(|d| Arc::ptr_eq(d, entry));
        entries.retain(|_, entry| {
            !is_default(entry)
                && entry.is_recent.swap(false, Relaxed)
                && entry.prepared.get().is_some()
        });
        self.tables.store(entries.len(), Relaxed);
    }

    /// Notes that a line uses the key, and gives it a table when that is due.
    pub fn count_use(&self, entry: &Entry) -> Result<()> {
        if entry.prepared.get().is_some() {
            entry.is_recent.store(true, Relaxed);
            return Ok(());
        }
        // Every so many uses, so that one thread makes the table while the others go on.
        if !(entry.uses.fetch_add(1, Relaxed) + 1).is_multiple_of(USES_BEFORE_TABLE) {
            return Ok(());
        }
        match self.tables.fetch_add(1, Relaxed) {
            ..TABLES => {
                let prepared = entry.key.prepare_with(|curve| self.with_table(curve))?;
                entry.prepared.get_or_init(|| prepared.into());
            }
            // The keys that have the tables may have gone out of use.
            KEYS.. => self.sweep(&mut lock(&self.entries)),
            _ => {}
        }
        Ok(())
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
