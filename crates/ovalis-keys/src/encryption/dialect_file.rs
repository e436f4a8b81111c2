//! An ECIES dialect as a TOML file: a version, a preset to start from, and what differs from it.

use std::fmt::Display;

use ovalis::ecies::{Binding, Dialect, Iv, LabelLength, Mac, PRESETS, PointForm, Shared};
use ovalis::kdf::Kdf;
use ovalis::{Cipher, Hash};
use toml::{Table, Value};

use crate::error::invalid;
use crate::text::spelling;
use crate::{Error, Result, text};

const VERSION: i64 = 1;
const WHAT: &str = "dialect file";

type Choices<T> = Vec<(String, T)>;

fn choices<T>(named: impl IntoIterator<Item = (impl Display, T)>) -> Choices<T> {
    named.into_iter().map(|(name, value)| (name.to_string(), value)).collect()
}

fn optional<T>(absent: &str, present: Choices<T>) -> Choices<Option<T>> {
    let present = present.into_iter().map(|(name, value)| (name, Some(value)));
    [(absent.to_owned(), None)].into_iter().chain(present).collect()
}

/// Reads or writes each setting that it is shown.
trait Settings {
    fn choice<T: Copy + PartialEq>(&mut self, key: &str, value: &mut T, choices: &Choices<T>);
    fn flag(&mut self, key: &str, value: &mut bool);
    fn length(&mut self, key: &str, value: &mut Option<usize>);
}

/// The one list of the settings, their order and their words.
fn visit(dialect: &mut Dialect, settings: &mut impl Settings) {
    let hashes = choices(Hash::ALL.iter().map(|&hash| (hash, hash)));
    let ciphers = choices(Cipher::ALL.iter().map(|&cipher| (cipher, cipher)));
    let kdfs = choices(Kdf::ALL.iter().map(|&kdf| (kdf.name(), kdf)));
    let forms = choices([
        ("uncompressed", PointForm::Uncompressed),
        ("compressed", PointForm::Compressed),
        ("hybrid", PointForm::Hybrid),
    ]);
    let mut shared = choices([("x", Shared::X)]);
    shared
        .extend(hashes.iter().map(|(name, hash)| (format!("{name}-of-x"), Shared::HashedX(*hash))));
    shared.extend(forms.iter().map(|(name, form)| (format!("{name}-point"), Shared::Point(*form))));
    let bindings =
        choices([("none", Binding::None), ("secret", Binding::Secret), ("info", Binding::Info)]);
    let ivs = choices([
        ("zero", Iv::Zero),
        ("given", Iv::Given),
        ("derived", Iv::Derived),
        ("random", Iv::Random),
    ]);

    settings.choice("point", &mut dialect.point, &forms);
    settings.choice("hashed_point", &mut dialect.hashed_point, &optional("sent", forms));
    settings.flag("cofactor", &mut dialect.cofactor);
    settings.choice("shared", &mut dialect.shared, &shared);
    settings.choice("binding", &mut dialect.binding, &bindings);
    settings.choice("kdf", &mut dialect.kdf, &kdfs);
    settings.choice("hash", &mut dialect.hash, &hashes);
    settings.choice("cipher", &mut dialect.cipher, &ciphers);
    let large = &mut dialect.large_curve_cipher;
    settings.choice("large_curve_cipher", large, &optional("same", ciphers));
    settings.flag("padding", &mut dialect.padding);
    settings.choice("iv", &mut dialect.iv, &ivs);
    settings.flag("tag_first", &mut dialect.tag_first);
    settings.flag("key_id", &mut dialect.key_id);
    settings.length("fixed_length", &mut dialect.fixed_len);

    let mut hash = dialect.mac.map(|mac| mac.hash);
    settings.choice("mac", &mut hash, &optional("none", hashes));
    dialect.mac = hash.map(|hash| visit_mac(dialect.mac.unwrap_or(Mac::new(hash)), hash, settings));
}

fn visit_mac(mut mac: Mac, hash: Hash, settings: &mut impl Settings) -> Mac {
    for (key, len) in [("mac_key_length", &mut mac.key_len), ("tag_length", &mut mac.tag_len)] {
        // A length that was a whole digest stays one when the hash function changes.
        let mut given = Some(if *len == mac.hash.output_len() { hash.output_len() } else { *len });
        settings.length(key, &mut given);
        *len = given.unwrap_or(*len);
    }
    mac.hash = hash;
    settings.flag("mac_key_first", &mut mac.key_first);
    settings.flag("mac_key_hashed", &mut mac.key_hashed);
    let lengths = choices([
        ("none", LabelLength::None),
        ("bits", LabelLength::Bits),
        ("bytes", LabelLength::Bytes),
    ]);
    settings.choice("label_length", &mut mac.label_length, &lengths);
    mac
}

/// Takes each setting out of the file, and keeps the first fault.
struct Reading {
    table: Table,
    fault: Option<String>,
}

impl Reading {
    fn take<T>(
        &mut self,
        key: &str,
        out: &mut T,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) {
        match self.table.remove(key).map(|value| read(&value)) {
            Some(Some(value)) => *out = value,
            Some(None) => drop(self.fault.get_or_insert(format!("{key} must be {wanted}"))),
            None => {}
        }
    }
}

impl Settings for Reading {
    fn choice<T: Copy>(&mut self, key: &str, value: &mut T, choices: &Choices<T>) {
        let names: Vec<_> = choices.iter().map(|(name, _)| name.as_str()).collect();
        self.take(key, value, &format!("one of {}", names.join(", ")), |given| {
            let given = spelling(given.as_str()?);
            choices.iter().find(|(name, _)| spelling(name) == given).map(|&(_, value)| value)
        });
    }

    fn flag(&mut self, key: &str, value: &mut bool) {
        self.take(key, value, "true or false, with no quotes", Value::as_bool);
    }

    fn length(&mut self, key: &str, value: &mut Option<usize>) {
        self.take(key, value, "a number of bytes, with no quotes", |given| {
            usize::try_from(given.as_integer()?).ok().map(Some)
        });
    }
}

impl Settings for String {
    fn choice<T: PartialEq>(&mut self, key: &str, value: &mut T, choices: &Choices<T>) {
        let name = choices.iter().find(|(_, choice)| choice == value).map(|(name, _)| name);
        self.extend(name.map(|name| format!("{key} = \"{name}\"\n")));
    }

    fn flag(&mut self, key: &str, value: &mut bool) {
        *self += &format!("{key} = {value}\n");
    }

    fn length(&mut self, key: &str, value: &mut Option<usize>) {
        self.extend(value.map(|len| format!("{key} = {len}\n")));
    }
}

pub fn read(content: &[u8]) -> Result<Dialect> {
    let text = text::decode(content).ok_or_else(|| invalid(WHAT, "it is empty, or not text"))?;
    let mut table: Table = text.parse().map_err(|cause: toml::de::Error| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = 1 + before.matches('\n').count();
        invalid(WHAT, format_args!("line {line} is not TOML: {}", cause.message()))
    })?;
    match table.remove("version") {
        Some(Value::Integer(VERSION)) => {}
        Some(Value::Integer(other)) => {
            return Err(Error::Unsupported(format!("a dialect file of version {other}")));
        }
        _ => return Err(invalid(WHAT, format_args!("it needs the line version = {VERSION}"))),
    }

    let (mut reading, mut dialect) = (Reading { table, fault: None }, Dialect::MODERN);
    let presets = choices(PRESETS.iter().map(|preset| (preset.name, preset.dialect)));
    reading.choice("base", &mut dialect, &presets);
    visit(&mut dialect, &mut reading);
    let unused =
        reading.table.keys().next().map(|key| format!("this dialect has no setting {key}"));
    let contradiction = dialect.check().err().map(|fault| fault.to_string());
    reading
        .fault
        .or(unused)
        .or(contradiction)
        .map_or(Ok(dialect), |fault| Err(invalid(WHAT, fault)))
}

pub fn write(mut dialect: Dialect) -> String {
    let mut text = format!("version = {VERSION}\n");
    visit(&mut dialect, &mut text);
    text
}
