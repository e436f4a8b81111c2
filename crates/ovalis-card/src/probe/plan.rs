//! What to try, and in which order.

use std::path::PathBuf;
use std::time::Duration;

use ovalis::curve::Form;
use ovalis::{Curve, Hash};

use super::curve_tests::CurveTest;
use super::finding::Subject;
use super::rsa_tests::RsaTest;
use super::symmetric_tests::{self, SymmetricTest};
use crate::{Error, Result, curve};

/// The sizes that Java Card names.
const RSA_SIZES: [u16; 11] = [512, 736, 768, 896, 1024, 1280, 1536, 1984, 2048, 3072, 4096];

/// The most timings of operations with keys that a real card gets by default: about five curves at
/// 20 repeats. A timing may rewrite a key in each round of its loop, and a card's storage is
/// commonly rated for 100,000 writes.
const HARMLESS_TIMINGS: usize = 2500;

/// What a run tries. By default that is everything but bad points, without timing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The curves. By default, all in the catalogue that Java Card can express.
    pub curves: Vec<Curve>,
    /// The sizes of RSA: multiples of 16 from 512 to 4096.
    pub rsa_sizes: Vec<u16>,
    /// Whether to try hashes, ciphers and randomness.
    pub symmetric: bool,
    /// Only the operations with these names, unless it is empty.
    pub operations: Vec<String>,
    /// Whether to test the platform's own check, by sending it points that are not valid.
    pub sends_bad_points: bool,
    /// How many times to time each operation.
    pub repeats: usize,
    /// Whether a real card may get more than 2,500 timings of operations with keys.
    pub allows_wear: bool,
    /// How long to wait for a card that was pulled.
    pub patience: Duration,
    /// A file to note each finding in.
    pub journal: Option<PathBuf>,
    /// Whether to keep the journal's findings, and not try those again.
    pub resumes: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            curves: ovalis::catalog::all().filter(|curve| curve::encode(curve).is_ok()).collect(),
            rsa_sizes: RSA_SIZES.into(),
            symmetric: true,
            operations: Vec::new(),
            sends_bad_points: false,
            repeats: 0,
            allows_wear: false,
            patience: Duration::from_secs(60),
            journal: None,
            resumes: false,
        }
    }
}

pub enum Test {
    Curve(Curve, CurveTest),
    Rsa(u16, RsaTest),
    Symmetric(SymmetricTest, usize),
}

impl Plan {
    /// Fails if the plan asks for what cannot be tried. It needs no card.
    pub fn check(&self) -> Result<()> {
        self.tests().map(drop)
    }

    /// Fails if the tests would wear a real card more than the plan allows.
    pub(super) fn check_wear(&self, tests: &[(Subject, Test)]) -> Result<()> {
        let with_keys = tests.iter().filter(|(subject, _)| subject.bits.is_some()).count();
        match with_keys.saturating_mul(self.repeats) {
            timings if timings > HARMLESS_TIMINGS && !self.allows_wear => Err(Error::Wear(timings)),
            _ => Ok(()),
        }
    }

    /// The tests in the order in which they run. Those with one key size are together, so that the
    /// card needs the objects of only one size at a time.
    pub(super) fn tests(&self) -> Result<Vec<(Subject, Test)>> {
        let mut tests = Vec::new();
        for test in symmetric_tests::ALL.into_iter().filter(|_| self.symmetric) {
            tests.extend(symmetric_tests::LENGTHS.map(|len| Test::Symmetric(test, len)));
        }
        let mut curves: Vec<_> = self.curves.iter().collect();
        curves.sort_by_cached_key(|curve| (family(curve), curve.field_bits(), label(curve)));
        curves.dedup();
        for curve in curves {
            curve::encode(curve)?;
            let all = CurveTest::all(curve, self.sends_bad_points);
            tests.extend(all.into_iter().map(|test| Test::Curve(curve.clone(), test)));
        }
        for &bits in std::collections::BTreeSet::from_iter(&self.rsa_sizes) {
            if !(512..=4096).contains(&bits) || bits % 16 != 0 {
                let cause = "a size of RSA is a multiple of 16 from 512 to 4096";
                return Err(Error::Unsuitable(cause.into()));
            }
            tests.extend(RsaTest::ALL.map(|test| Test::Rsa(bits, test)));
        }

        let mut tests: Vec<_> = tests.into_iter().map(|test| (test.subject(), test)).collect();
        let names = std::collections::BTreeSet::from_iter(tests.iter().map(|t| &*t.0.operation));
        if let Some(unknown) = self.operations.iter().find(|name| !names.contains(name.as_str())) {
            let names = Vec::from_iter(names).join(", ");
            let cause = format!("no operation here is called '{unknown}'; there are: {names}");
            return Err(Error::Unsuitable(cause));
        }
        tests.retain(|t| self.operations.is_empty() || self.operations.contains(&t.0.operation));
        Ok(tests)
    }
}

fn family(curve: &Curve) -> &'static str {
    if curve.parameters().form == Form::Binary { "binary" } else { "prime" }
}

/// The curve's name, or for one outside the catalogue a name made from a hash of its parameters.
fn label(curve: &Curve) -> String {
    let digest = || Hash::SHA256.digest(&curve::encode(curve).unwrap_or_default());
    curve.name().map_or_else(|| format!("unnamed-{}", hex::encode(&digest()[..4])), Into::into)
}

impl Test {
    fn subject(&self) -> Subject {
        let ((operation, variant, length), curve, size) = match self {
            Self::Curve(curve, test) => {
                (test.title(), Some(label(curve)), Some((family(curve), curve.field_bits() as u32)))
            }
            Self::Rsa(bits, test) => {
                ((test.title().0, test.title().1, None), None, Some(("rsa", u32::from(*bits))))
            }
            Self::Symmetric(test, len) => ((test.name, None, Some(*len)), None, None),
        };
        Subject {
            operation: operation.into(),
            variant: variant.map(Into::into),
            curve,
            bits: size.map(|(_, bits)| bits),
            family: size.map(|(family, _)| family.into()),
            length,
        }
    }
}
