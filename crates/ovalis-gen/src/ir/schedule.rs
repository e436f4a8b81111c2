//! Orders the instructions of a vector unit so that its multiplier stays busy.
//!
//! A processor looks only a few dozen instructions ahead, and a product in lanes ends in a longer
//! chain than that. This is list scheduling: each cycle of a simple model starts the instructions
//! that are ready and have the longest way to the end.

use super::prepare::without_unused;
use super::{Code, Instruction, Op};
use crate::processor::Pipeline;

/// Reorders each run between two barriers.
pub fn schedule(code: &mut Code, pipeline: &Pipeline) {
    let all = without_unused(code);
    let runs = all.split_inclusive(|instruction| instruction.op.is_barrier());
    let variables = code.variables.len();
    code.instructions = runs.flat_map(|run| scheduled(run, variables, pipeline)).collect();
}

fn scheduled(run: &[Instruction], variables: usize, pipeline: &Pipeline) -> Vec<Instruction> {
    let len = run.len() - usize::from(run[run.len() - 1].op.is_barrier());
    let (body, end) = run.split_at(len);
    let mut writers = vec![None; if len > 0 { variables } else { 0 }];
    let mut sources = Vec::<Vec<usize>>::new();
    for (position, Instruction { outputs, inputs, .. }) in body.iter().enumerate() {
        sources.push(inputs.iter().filter_map(|input| writers[input.var()?.0]).collect());
        outputs.iter().for_each(|var| writers[var.0] = Some(position));
    }
    // A load takes no turn of its own. It goes just before the first instruction that needs it.
    let is_load = Vec::from_iter(body.iter().map(|i| i.op == Op::Copy));
    let costs = Vec::from_iter(body.iter().map(|instruction| (pipeline.cost)(instruction.op)));
    let (mut heights, mut readers) = (vec![0; len], vec![Vec::new(); len]);
    let mut awaited = vec![0; len];
    for position in (0..len).rev() {
        heights[position] += costs[position].0;
        for &source in sources[position].iter().filter(|&&source| !is_load[source]) {
            heights[source] = heights[source].max(heights[position]);
            readers[source].push(position);
            awaited[position] += 1;
        }
    }

    let (mut order, mut is_placed, mut earliest) = (Vec::new(), vec![false; len], vec![0; len]);
    let mut ready = Vec::from_iter((0..len).filter(|&at| !is_load[at] && awaited[at] == 0));
    let (mut oldest, mut cycle) = (0, 0);
    while !ready.is_empty() {
        let mut multipliers = pipeline.multipliers;
        for _ in 0..pipeline.width {
            while oldest < len && (is_placed[oldest] || is_load[oldest]) {
                oldest += 1;
            }
            // `ready` is in order. A plain loop is much quicker in an unoptimised build script.
            let (mut best, mut index) = (None::<usize>, 0);
            while index < ready.len() && ready[index] <= oldest + pipeline.window {
                let at = ready[index];
                let can_start = earliest[at] <= cycle && (multipliers > 0 || !costs[at].1);
                if can_start && best.is_none_or(|best| heights[ready[best]] < heights[at]) {
                    best = Some(index);
                }
                index += 1;
            }
            let Some(at) = best.map(|index| ready.remove(index)) else { break };
            multipliers -= usize::from(costs[at].1);
            for &next in sources[at].iter().chain([&at]) {
                order.extend((!std::mem::replace(&mut is_placed[next], true)).then_some(next));
            }
            for &reader in &readers[at] {
                earliest[reader] = earliest[reader].max(cycle + costs[at].0);
                awaited[reader] -= 1;
                if awaited[reader] == 0 {
                    ready.insert(ready.partition_point(|&other| other < reader), reader);
                }
            }
        }
        cycle += 1;
    }
    order.extend((0..len).filter(|&at| !is_placed[at]));
    order.into_iter().map(|at| &body[at]).chain(end).cloned().collect()
}
