//! Time against key size, for the operations of a protocol on its leading devices.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::{
    Ranking,
    timing::{FARTHEST, Timed},
};
use crate::{
    Family, Operation, Protocol, Side,
    fit::{Estimate, Model},
};

/// More lines than this cannot be told apart without colour.
const MAX_DEVICES: usize = 4;
const STEPS: u32 = 8;

/// One operation's time against key size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scaling {
    /// The operation.
    pub operation: Operation,
    /// The family of its keys.
    pub family: Family,
    /// The best-placed devices that were timed at three sizes or more.
    pub devices: Vec<Series>,
}

/// One device's times, in milliseconds. They say nothing of which sizes it supports.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Series {
    /// The device's name.
    pub device: String,
    /// The model that extrapolates.
    pub model: Model,
    /// The sizes and times measured.
    pub measured: Vec<(f64, f64)>,
    /// Sizes and estimates, from the smallest size measured to the protocol's largest key.
    pub band: Vec<(f64, Estimate)>,
}

pub(super) fn scalings(
    protocol: &Protocol,
    rankings: &[Ranking],
    devices: &[Timed],
) -> Vec<Scaling> {
    let mut subjects = BTreeSet::new();
    let mut keys = vec![];
    for ranking in rankings {
        let key = ranking.key.as_ref();
        for step in
            protocol.steps.iter().filter(|step| step.side == Side::Device && step.applies_to(key))
        {
            let Some((operation, key)) = step.operation.zip(step.key.as_ref().or(key)) else {
                continue;
            };
            // On a card, a point multiplication may have been timed as ECDH or as ecMul, so both
            // are charted.
            let stand_ins: &[_] =
                if operation.needs_curve() { &[Operation::Derive, Operation::Mul] } else { &[] };
            subjects.extend(stand_ins.iter().chain([&operation]).map(|&timed| (key.family, timed)));
            keys.push(key);
        }
    }

    let by_name: HashMap<_, _> = devices.iter().map(|timed| (&timed.device.name, timed)).collect();
    let scaling = |(family, operation): (Family, Operation)| {
        let wanted = keys.iter().filter(|key| key.family == family).map(|key| key.bits).max()?;
        let of_family =
            |ranking: &&Ranking| ranking.key.as_ref().is_some_and(|key| key.family == family);
        let ranking = rankings.iter().find(of_family).or(rankings.first())?;
        let series = ranking.devices.iter().filter_map(|placing| {
            let trend = by_name.get(&placing.device)?.trend(operation, family)?;
            let last = trend.points().last()?.0;
            let end = f64::from(wanted).clamp(last, last * FARTHEST);
            let beyond = (1..=STEPS)
                .map(|step| (last + (end - last) * f64::from(step) / f64::from(STEPS)).round());
            let mut sizes: Vec<f64> =
                trend.points().iter().map(|point| point.0).chain(beyond).collect();
            sizes.dedup();
            Some(Series {
                device: placing.device.clone(),
                model: trend.model()?,
                measured: trend.points().to_vec(),
                band: sizes.into_iter().map(|size| (size, trend.at(size))).collect(),
            })
        });
        let devices: Vec<_> = series.take(MAX_DEVICES).collect();
        (!devices.is_empty()).then_some(Scaling { operation, family, devices })
    };
    subjects.into_iter().filter_map(scaling).collect()
}
