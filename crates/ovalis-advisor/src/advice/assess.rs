//! Whether a device runs one operation, by what means, and in what time.

use std::collections::HashMap;

use super::{
    substitute::{Role, SUBSTITUTES, Substitute},
    timing::{Figure, Timed},
};
use crate::{Family, Key, Operation, Side, Status, Step, fit::Basis};

#[derive(Clone, Debug)]
pub(super) struct Assessment {
    pub(super) status: Status,
    /// Why the device cannot run the operation, or why that is in doubt.
    pub(super) obstacles: Vec<String>,
    /// Set when the operation exists, but only for smaller keys.
    pub(super) too_large: bool,
    pub(super) workarounds: Vec<String>,
    /// Present even for an unsupported operation, if it was timed somehow.
    pub(super) figure: Option<Figure>,
}

/// The parts of a step that decide its assessment. Steps with equal subjects are assessed once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Subject<'a> {
    pub(super) operation: Operation,
    key: Option<&'a Key>,
    length: u32,
}

impl<'a> Subject<'a> {
    /// `key` is the one being ranked for, which a step's own key overrides. A step that only moves
    /// bytes has no subject.
    pub(super) fn of(step: &'a Step, key: Option<&'a Key>) -> Option<Self> {
        let operation = step.operation?;
        let key = step.key.as_ref().or(key).filter(|_| operation.is_keyed());
        Some(Self { operation, key, length: step.length })
    }
}

pub(super) type Assessments<'a> = HashMap<Subject<'a>, Assessment>;

/// Assesses each different subject among one side's steps, once.
pub(super) fn assess_side<'a>(
    steps: &[&'a Step],
    key: Option<&'a Key>,
    side: Side,
    timed: &Timed,
) -> Assessments<'a> {
    let mut found = HashMap::new();
    let steps = steps.iter().filter(|step| step.side == side);
    for subject in steps.filter_map(|step| Subject::of(step, key)) {
        let question = Question { timed, key: subject.key, length: subject.length };
        found.entry(subject).or_insert_with(|| question.assess_avoiding(subject.operation, &[]));
    }
    found
}

/// One key and message length on one device.
struct Question<'a, 'device> {
    timed: &'a Timed<'device>,
    key: Option<&'a Key>,
    length: u32,
}

impl Question<'_, '_> {
    /// Assesses the operation, through substitutes if the device lacks it or has no time for it.
    /// `trail` lists the operations that this one is itself standing in for. They cannot be its
    /// substitutes, or the recursion would not end.
    fn assess_avoiding(&self, operation: Operation, trail: &[Operation]) -> Assessment {
        let mut own = self.own(operation);
        if own.status.is_available() && own.figure.is_some() {
            return own;
        }
        let trail = [trail, &[operation]].concat();
        let is_rsa = self.key.is_some_and(|key| key.family == Family::Rsa);
        let substitutes = SUBSTITUTES.iter().filter(|substitute| {
            (substitute.operation, substitute.for_rsa) == (operation, is_rsa)
                && !substitute.parts.iter().any(|part| trail.contains(part))
        });
        for substitute in substitutes {
            let whole = self.through(substitute, &trail);
            let replaces = match substitute.role {
                Role::Bound => false,
                Role::Both => whole.status.is_available() && !own.status.is_available(),
                Role::Replacement => {
                    whole.status.is_available()
                        && (whole.figure.is_some() || !own.status.is_available())
                }
                Role::Composition => !own.status.is_available() && !own.too_large,
            };
            if replaces {
                return whole;
            } else if substitute.role != Role::Replacement && own.figure.is_none() {
                own.figure = whole.figure;
            }
        }
        own
    }

    /// The device's own version of the operation.
    fn own(&self, operation: Operation) -> Assessment {
        let (device, family) = (self.timed.device, self.key.map(|key| key.family));
        let support = device.support_for(operation, self.key);
        let status = support.map_or(Status::Unknown, |support| support.status);
        let title = operation.title(family);
        let best = device.capability(operation, family);
        let limit = best.up_to.filter(|&limit| self.key.is_some_and(|key| key.bits > limit));
        let on_key = self.key.map_or(String::new(), |key| format!(" on {}", key.name));

        let obstacle = match (status, limit) {
            (Status::No, Some(limit)) => Some(format!("key too large: at most {limit} bits")),
            (Status::No, None) if best.status.is_available() => Some(format!("no {title}{on_key}")),
            (Status::No, None) if family == Some(Family::Binary) => {
                Some(format!("no {title} on binary curves"))
            }
            (Status::No, None) => Some(format!("no {title}")),
            _ => None,
        };
        let note = support.and_then(|support| support.note.as_ref());
        let workaround = support.and_then(|support| support.workaround.as_ref());
        let mut figure = self.timed.figure(operation, self.key, self.length);
        let mut obstacles = Vec::from_iter(obstacle);
        match (note, status, &mut figure) {
            (Some(note), Status::No, _) => obstacles.push(note.clone()),
            (Some(note), Status::Unknown, _) => obstacles.push(format!("{title}: {note}")),
            (Some(note), _, Some(figure)) => figure.notes.push(note.clone()),
            _ => {}
        }
        Assessment {
            status,
            obstacles,
            too_large: status == Status::No && limit.is_some(),
            workarounds: Vec::from_iter(workaround.map(|way| format!("{title}: {way}"))),
            figure,
        }
    }

    /// The operation as the sum of a substitute's parts.
    fn through(&self, substitute: &Substitute, trail: &[Operation]) -> Assessment {
        let parts: Vec<_> =
            substitute.parts.iter().map(|&part| self.assess_avoiding(part, trail)).collect();
        let figures: Option<Vec<_>> = parts.iter().map(|part| part.figure.clone()).collect();
        let sum = figures.into_iter().flatten().reduce(|mut sum, figure| {
            sum.estimate = sum.estimate.plus(figure.estimate);
            sum.includes_transmission &= figure.includes_transmission;
            sum.notes.extend(figure.notes);
            sum
        });
        let figure = sum.map(|mut figure| {
            // A part may itself be estimated from a substitute. The range includes every such step,
            // but only the outermost is explained.
            figure.notes.retain(|note| SUBSTITUTES.iter().all(|inner| inner.reason != note));
            if figure.estimate.basis == Basis::Extrapolated {
                figure.notes.push("the operation that bounds it is extrapolated".into());
            }
            figure.notes.insert(0, substitute.reason.into());
            figure.estimate.low *= substitute.factors.0;
            figure.estimate.high *= substitute.factors.1;
            figure.estimate.basis = Basis::Bound;
            figure
        });

        let weakest = parts.iter().max_by_key(|part| part.status).expect("a substitute has parts");
        let title = substitute.operation.title(self.key.map(|key| key.family));
        let way =
            (weakest.status != Status::No).then(|| format!("{title}: {}", substitute.workaround));
        let inner = parts.iter().flat_map(|part| part.workarounds.iter().cloned());
        Assessment {
            workarounds: way.into_iter().chain(inner).collect(),
            figure,
            ..weakest.clone()
        }
    }
}
