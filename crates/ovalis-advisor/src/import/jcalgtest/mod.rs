//! JCAlgTest's result files: a header of keys and values, then support rows or timing blocks.

mod support_rows;
mod timing_blocks;

use std::collections::BTreeMap;

use crate::{Device, Error, Family, Kind, Memory, Operation, Status, Support, text};

const SIMULATORS: [&str; 6] = ["jcardsim", "simulator", "emulator", "jcwde", "jcardengine", "vpcd"];

/// The device in a file, and how many impossible times it held.
pub(super) fn parse(text: &str, file_name: &str) -> Result<(Device, usize), Error> {
    let header = Header::read(text);
    if ["AlgTestJClient version", "AlgTest applet version", "Card ATR", "Card name", "ATR"]
        .iter()
        .all(|key| !header.0.contains_key(key))
    {
        let cause = "neither a JCAlgTest support or timing file nor a list of measurement records";
        return Err(Error::Input(cause.into()));
    }
    let is_timing = text.contains("method name:");
    let mut device = header.device(file_name, if is_timing { "timing" } else { "support" });
    let mut findings = Findings::default();
    let mut dropped = 0;
    if is_timing {
        dropped = timing_blocks::read(text, &mut device, &mut findings);
    } else {
        support_rows::read(text, &mut findings);
    }
    if findings.0.is_empty() {
        return Err(Error::Input("a JCAlgTest file with no results that the advisor uses".into()));
    }
    device.support = findings.into_support();
    Ok((device, dropped))
}

/// The cells of a line. A spreadsheet may have put them in quotes, or padded the line with commas.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.trim_end()
        .trim_end_matches(',')
        .split(';')
        .map(|cell| cell.trim().trim_matches('"').trim())
}

/// The family and size in a name such as `TYPE_EC_FP_PRIVATE LENGTH_EC_FP_256`.
fn key_in(name: &str) -> Option<(Family, u32)> {
    let lengths = [
        ("LENGTH_EC_FP_", Family::Prime),
        ("LENGTH_EC_F2M_", Family::Binary),
        ("LENGTH_RSA_", Family::Rsa),
    ];
    lengths.into_iter().find_map(|(prefix, family)| {
        let digits = name.split_once(prefix)?.1.split(|c: char| !c.is_ascii_digit()).next()?;
        Some((family, digits.parse::<u16>().ok().filter(|&bits| bits > 0)?.into()))
    })
}

/// The first value of each key before the results.
struct Header<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> Header<'a> {
    fn read(text: &'a str) -> Self {
        let mut values = BTreeMap::new();
        for mut line in text::lines(text).take(100).map(cells) {
            values.entry(line.next().unwrap_or("")).or_insert(line.next().unwrap_or(""));
        }
        Self(values)
    }

    fn get(&self, key: &str) -> Option<String> {
        self.0.get(key).map(|value| text::label(value)).filter(|value| !value.is_empty())
    }

    fn device(&self, file_name: &str, test: &str) -> Device {
        // Files are named CARD_ALGSUPPORT__ATR or CARD____PERFORMANCE_….
        let stem = ["ALGSUPPORT", "PERFORMANCE", ".csv"]
            .iter()
            .fold(file_name, |name, end| name.split(end).next().unwrap_or(name));
        let given = self.get("Card name").filter(|name| !name.to_lowercase().contains("insert"));
        let model = text::label(&given.unwrap_or(stem.into()).replace('_', " "));
        let model: String =
            if model.is_empty() { "unnamed".into() } else { model.chars().take(90).collect() };
        let when = self.get("Execution date/time").unwrap_or("undated".into()).replace('/', "-");
        let day = when.split(' ').next().unwrap_or("");

        let tester = self.get("Tested and provided by").filter(|name| !name.contains("insert"));
        let credit = tester.map_or(String::new(), |name| format!(", by {name}"));
        let source = format!("JCAlgTest {test} run of {when}{credit}");
        let mut device = Device::new(&format!("{model} [{test} {day}]"), Kind::Card, &source);
        let names =
            text::fold(&format!("{model} {stem} {}", self.get("Used reader").unwrap_or_default()));
        device.simulated = SIMULATORS.iter().any(|word| names.contains(word));
        device.model = Some(model);
        device.atr = self.get("Card ATR").or(self.get("ATR")).map(|atr| atr.to_lowercase());
        device.java_card = self.java_card();
        device.ram = self.memory("JCSystem.MEMORY_TYPE_TRANSIENT_RESET");
        device.persistent = self.memory("JCSystem.MEMORY_TYPE_PERSISTENT");
        device
    }

    /// The Java Card version. The card reports only two parts, such as 3.0. The third comes from
    /// the tester's entry, or from the test applet's having been built for 3.0.5 or 2.2.2.
    fn java_card(&self) -> Option<String> {
        let version =
            |key| self.get(key).filter(|v| v.split('.').all(|part| part.parse::<u8>().is_ok()));
        let applet = self.get("AlgTest applet version").unwrap_or_default();
        let reported = version("JCSystem.getVersion()[Major.Minor]").map(|short| match &*short {
            "3.0" if applet.ends_with("jc305") => "3.0.5".into(),
            "2.2" if applet.ends_with("jc222") => "2.2.2".into(),
            _ => short,
        });
        version("JavaCard support version").or(reported)
    }

    /// The memory that was free with the test applet installed. Older cards report at most 32,767
    /// bytes.
    fn memory(&self, key: &str) -> Option<Memory> {
        let value = self.get(key)?;
        let bytes = value.trim_matches(['>', 'B', ' ']).parse().ok().filter(|&bytes| bytes > 0)?;
        Some(Memory { bytes, at_least: value.starts_with('>') || bytes == 32767 })
    }
}

/// What a run showed about one operation at one size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    status: Status,
    workaround: Option<&'static str>,
    note: Option<String>,
}

impl From<Status> for Finding {
    fn from(status: Status) -> Self {
        Self { status, workaround: None, note: None }
    }
}

/// The size recorded for a finding that holds for every size, or for an operation without a key.
const ANY_SIZE: u32 = 0;

/// The best finding for each operation, family and size.
#[derive(Default)]
struct Findings(BTreeMap<(Operation, Option<Family>), BTreeMap<u32, Finding>>);

impl Findings {
    fn add(&mut self, operation: Operation, key: Option<(Family, u32)>, finding: Finding) {
        let sizes = self.0.entry((operation, key.map(|key| key.0))).or_default();
        let known = sizes.entry(key.map_or(ANY_SIZE, |key| key.1)).or_insert(finding.clone());
        *known = finding.min(known.clone());
    }

    fn into_support(self) -> Vec<Support> {
        let mut statements = vec![];
        for ((operation, family), sizes) in self.0 {
            let statement = |finding: &Finding| Support {
                workaround: finding.workaround.map(Into::into),
                note: finding.note.clone(),
                ..Support::new(operation, family, finding.status)
            };
            // If the card refused the largest sizes that were tried, it is taken to refuse all
            // larger ones. The exception is a run that tried no prime curve of 256 bits or more.
            // Early versions of the test stop at 192 bits, and some cards support only larger
            // curves.
            let refused =
                sizes.iter().rev().take_while(|(_, finding)| finding.status == Status::No);
            let stops_early =
                family == Some(Family::Prime) && sizes.keys().all(|bits| (1..256).contains(bits));
            let ceiling = refused.last().filter(|_| family.is_some() && !stops_early);
            let mut groups: BTreeMap<&Finding, Vec<u32>> = BTreeMap::new();
            for (&bits, finding) in sizes.range(..ceiling.map_or(u32::MAX, |(&bits, _)| bits)) {
                groups.entry(finding).or_default().extend(family.map(|_| bits));
            }
            statements
                .extend(groups.into_iter().map(|(f, sizes)| Support { sizes, ..statement(f) }));
            statements
                .extend(ceiling.map(|(&bits, f)| Support { from: Some(bits), ..statement(f) }));
        }
        // The Java Card API has neither of these.
        statements.push(Support::new(Operation::Pairing, None, Status::No));
        statements.push(Support::new(Operation::Neg, None, Status::No));
        statements
    }
}
