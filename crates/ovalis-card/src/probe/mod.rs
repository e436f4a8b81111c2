//! Finds out what a card really does, and how fast. It talks only to the probe applet, so it never
//! tries a PIN or a card manager's key.

mod applet;
mod timing;

mod curve_tests;
mod finding;
mod rsa_tests;
mod symmetric_tests;

mod journal;
mod plan;

use std::time::Duration;

pub use applet::Description;
pub use finding::{Finding, Outcome, Subject};
pub use plan::Plan;
pub use timing::{Summary, Times};

use crate::{Channel, Error, Result};
use applet::Applet;
use journal::Journal;
use plan::Test;
use timing::Length;

/// An operation is given up after the card has been reset or fallen silent this many times during
/// it.
const ATTEMPTS: usize = 3;
const POLL: Duration = Duration::from_millis(100);

/// What a run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What the card reported about itself before the first trial.
    pub description: Description,
    /// One for each trial of the plan.
    pub findings: Vec<Finding>,
}

/// What a run is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A trial starts.
    #[non_exhaustive]
    Trying {
        /// What it tries.
        subject: &'a Subject,
        /// How many are finished.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// The card was reset or pulled, and is awaited.
    Waiting,
}

/// Tries everything in the plan.
pub fn run(
    channel: &mut Channel,
    plan: &Plan,
    progress: &mut dyn FnMut(Progress),
) -> Result<Report> {
    let tests = plan.tests()?;
    if !channel.is_simulated() {
        plan.check_wear(&tests)?;
    }
    let atr = channel.reader().atr().to_vec();
    let mut applet = Applet::new(channel);
    let description = applet.select()?;
    let open = |path| Journal::open(path, plan.resumes, &atr, plan.repeats);
    let mut journal = plan.journal.as_deref().map(open).transpose()?;
    let mut session = Session { applet, plan, atr, rsa_key: None };

    let (mut findings, total) = (Vec::new(), tests.len());
    for (subject, test) in tests {
        if let Some(earlier) = journal.as_ref().and_then(|journal| journal.earlier(&subject)) {
            findings.push(earlier.clone());
            continue;
        }
        progress(Progress::Trying { subject: &subject, done: findings.len(), total });
        let finding = session.examine(subject, &test, progress)?;
        journal.iter_mut().try_for_each(|journal| journal.add(&finding))?;
        findings.push(finding);
    }
    Ok(Report { description, findings })
}

struct Session<'a> {
    applet: Applet<'a>,
    plan: &'a Plan,
    atr: Vec<u8>,
    rsa_key: Option<ovalis::rsa::SecretKey>,
}

impl Session<'_> {
    fn examine(
        &mut self,
        subject: Subject,
        test: &Test,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Finding> {
        let length = match &*subject.operation {
            "keygen" => Length::Once,
            _ if self.applet.channel.is_simulated() => Length::Brief,
            _ => Length::Ample,
        };
        let mut silences = 0;
        let (outcome, reason, times) = loop {
            let (outcome, reason) = match self.attempt(test, length) {
                Ok(times) => break (Outcome::Supported, None, times),
                Err(Error::BadReply(why)) => (Outcome::WrongAnswer, why.into()),
                Err(Error::Refused(status)) if status.is_out_of_memory() => {
                    (Outcome::OutOfMemory, status.to_string())
                }
                Err(Error::Refused(status)) => (Outcome::Refused, status.to_string()),
                Err(error @ (Error::NoCard | Error::Interrupted)) => {
                    progress(Progress::Waiting);
                    self.recover()?;
                    silences += 1;
                    if silences < ATTEMPTS {
                        continue;
                    }
                    (Outcome::NoAnswer, error.to_string())
                }
                Err(other) => return Err(other),
            };
            // After a reset that the reader did not report, the applet is no longer selected and
            // every command is refused. That must not count as a refusal of the operation.
            if silences + 1 < ATTEMPTS && !self.applet.is_selected() {
                self.recover()?;
                silences += 1;
                continue;
            }
            break (outcome, Some(reason), None);
        };
        Ok(Finding { subject, outcome, reason, times })
    }

    /// Runs one test, and times it. It loads its own curve and keys, so it can be repeated after a
    /// reset.
    fn attempt(&mut self, test: &Test, length: Length) -> Result<Option<Times>> {
        let applet = &mut self.applet;
        let request = match test {
            Test::Curve(curve, test) => test.run(applet, curve)?,
            Test::Rsa(bits, test) => Some(test.run(applet, *bits, &mut self.rsa_key)?),
            Test::Symmetric(test, len) => Some(test.run(applet, *len)?),
        };
        let Some(request) = request.filter(|_| self.plan.repeats > 0) else { return Ok(None) };
        let milliseconds =
            |count, is_full| Ok(applet.time(&request, count, is_full)?.as_secs_f64() * 1e3);
        timing::measure(self.plan.repeats, length, milliseconds).map(Some)
    }

    /// Waits for the card to be back, and selects the applet again.
    fn recover(&mut self) -> Result<()> {
        let start = self.applet.channel.reader().now();
        loop {
            let back = self.applet.channel.reconnect().and_then(|()| {
                if self.applet.channel.reader().atr() != self.atr {
                    return Err(Error::Unsuitable("another card is now in the reader".into()));
                }
                self.applet.select()
            });
            let waited = self.applet.channel.reader().now().saturating_sub(start);
            match back {
                Err(Error::NoCard | Error::Interrupted) if waited < self.plan.patience => {
                    std::thread::sleep(POLL);
                }
                other => return other.map(drop),
            }
        }
    }
}
