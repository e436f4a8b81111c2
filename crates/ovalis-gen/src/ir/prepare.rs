//! What happens to code before it gets registers: unused instructions go, the rest may be
//! reordered, and each input that its instruction cannot take as it is becomes a variable.

use std::collections::HashMap;

use super::code::{Code, Life};
use super::{Address, Class, Instruction, Op, Value, Var};
use crate::processor::Processor;

/// What the allocator knows about a variable before it starts.
#[derive(Clone, Default)]
pub struct Variable {
    pub class: Class,
    pub(super) life: Life,
    /// The positions that need it, in order.
    pub uses: Vec<usize>,
    /// The constant or the word of memory that it stands for. No instruction writes such a
    /// variable: it is fetched when it is needed, and never saved.
    pub origin: Option<Value>,
    /// The first position at which that fetch gives the right value.
    pub valid_from: usize,
    /// The variable that stands for the next word of memory.
    pub neighbour: Option<Var>,
    /// The register in which a call takes it, or in which it is returned.
    pub destination: Option<usize>,
}

pub fn prepare(code: &Code, processor: &Processor) -> (Vec<Instruction>, Vec<Variable>) {
    let mut instructions = without_unused(code);
    if let Some(lead) = processor.tuning.lead {
        let runs = instructions.split_inclusive(|instruction| instruction.op.is_barrier());
        instructions = runs.flat_map(|run| just_in_time(code, run, lead)).collect();
    }
    let blank = |&(class, life)| Variable { class, life, ..Variable::default() };
    let mut variables = code.variables.iter().map(blank).collect();
    name_inputs(processor, &mut instructions, &mut variables);
    find_uses(&instructions, &mut variables);
    (instructions, variables)
}

/// The code without the pure instructions whose outputs nothing reads.
pub fn without_unused(code: &Code) -> Vec<Instruction> {
    let mut is_read: Vec<bool> = code.variables.iter().map(|var| var.1 != Life::Plain).collect();
    let mut kept = Vec::new();
    for instruction in code.instructions.iter().rev() {
        if !instruction.op.is_pure() || instruction.outputs.iter().any(|var| is_read[var.0]) {
            for input in &instruction.inputs {
                input.var().inspect(|var| is_read[var.0] = true);
            }
            kept.push(instruction.clone());
        }
    }
    kept.reverse();
    kept
}

/// Delays each pure instruction until `lead` steps before the step that needs it. The *steps* are
/// the other instructions, mostly those of carry chains, and keep their order. So a product is
/// ready when its addition comes, and takes up no register long before.
fn just_in_time(code: &Code, run: &[Instruction], lead: usize) -> Vec<Instruction> {
    struct Schedule<'a> {
        run: &'a [Instruction],
        /// The position that writes each variable, until that is placed.
        writers: Vec<Option<usize>>,
        order: Vec<usize>,
    }
    impl Schedule<'_> {
        fn push(&mut self, position: usize) {
            self.order.push(position);
            self.run[position].outputs.iter().for_each(|var| self.writers[var.0] = None);
        }

        /// Places what makes the value, unless that waits for a step. Returns whether it is ready.
        fn make(&mut self, value: Value) -> bool {
            let writer = value.var().and_then(|var| self.writers[var.0]);
            let Some(position) = writer else { return true };
            let Instruction { op, inputs, .. } = &self.run[position];
            let is_ready = op.is_pure() && inputs.iter().all(|&input| self.make(input));
            is_ready.then(|| self.push(position)).is_some()
        }
    }

    if code.variables.iter().any(|var| var.1 != Life::Plain) {
        return run.to_vec();
    }
    let mut schedule = Schedule { run, writers: vec![None; code.variables.len()], order: vec![] };
    for (position, instruction) in run.iter().enumerate() {
        instruction.outputs.iter().for_each(|var| schedule.writers[var.0] = Some(position));
    }
    let is_step = |op: Op| !op.is_pure() && !op.is_barrier();
    let steps: Vec<usize> = (0..run.len()).filter(|&position| is_step(run[position].op)).collect();
    for (index, &step) in steps.iter().enumerate() {
        for &coming in steps[index..].iter().take(lead + 1) {
            run[coming].inputs.iter().for_each(|&input| _ = schedule.make(input));
        }
        schedule.push(step);
    }
    // What no step needs is done before the barrier that ends the run.
    for (position, Instruction { op, outputs, .. }) in run.iter().enumerate() {
        if op.is_barrier() || outputs.iter().any(|var| schedule.writers[var.0].is_some()) {
            schedule.push(position);
        }
    }
    schedule.order.into_iter().map(|position| run[position].clone()).collect()
}

/// Gives a variable to each constant and word of memory that needs a register. Equal constants
/// share one. So do equal words of memory if the processor keeps loads, and else each use loads
/// anew.
fn name_inputs(cpu: &Processor, code: &mut Vec<Instruction>, vars: &mut Vec<Variable>) {
    let Processor { registers, tuning, .. } = cpu;
    let (mut known, mut valid_from) = (HashMap::<Value, Var>::new(), 0);
    for mut instruction in std::mem::take(code) {
        let op = instruction.op;
        for index in 0..instruction.inputs.len() {
            let (origin, next) = (instruction.inputs[index], Var(vars.len()));
            let is_shared = match (op, origin) {
                (Op::Call(_) | Op::Return, Value::Var(var)) => {
                    vars[var.0].destination = Some(registers.of_transfer(op)[index]);
                    continue;
                }
                (Op::Copy | Op::Call(_), _) | (_, Value::Var(_) | Value::Address(_)) => continue,
                _ if (cpu.accepts)(op, index, origin) => continue,
                (_, Value::Constant(_)) => true,
                _ => tuning.keeps_loads,
            };
            let var = if is_shared { *known.entry(origin).or_insert(next) } else { next };
            instruction.inputs[index] = Value::Var(var);
            if !is_shared {
                let tied = instruction.outputs.get(index).filter(|_| index < (cpu.overwrites)(op));
                let class = tied.map_or(Class::Word, |output| vars[output.0].class);
                vars.push(Variable { class, ..Variable::default() });
                code.push(Instruction::copy(var, origin));
            } else if var == next {
                vars.push(Variable { origin: Some(origin), valid_from, ..Variable::default() });
                if let Value::Memory(Address(base, offset)) = origin {
                    let at = |offset| known.get(&Value::Memory(Address(base, offset))).copied();
                    vars[var.0].neighbour = at(offset + 1);
                    at(offset - 1).inspect(|below| vars[below.0].neighbour = Some(var));
                }
            }
        }
        let is_held = |var: &Var| vars[var.0].life != Life::Plain;
        if tuning.keeps_loads && (op.is_barrier() || instruction.outputs.iter().any(is_held)) {
            valid_from = code.len() + 1;
            known.retain(|origin, _| matches!(origin, Value::Constant(_)));
        }
        code.push(instruction);
    }
}

fn find_uses(code: &[Instruction], variables: &mut [Variable]) {
    let (mut born, mut loops) = (vec![None; variables.len()], Vec::new());
    for (position, Instruction { op, outputs, inputs }) in code.iter().enumerate() {
        for input in inputs {
            let Some(var) = input.var() else { continue };
            variables[var.0].uses.push(position);
            if let Some(pointer) = variables[var.0].origin.and_then(Value::var) {
                variables[pointer.0].uses.push(position);
            }
        }
        for var in outputs {
            if born[var.0].is_none() {
                born[var.0] = Some(position);
            } else {
                variables[var.0].uses.push(position);
            }
        }
        match op {
            Op::Loop(_) => loops.push(position),
            // What a loop takes from before it is needed again in its next turn.
            Op::Repeat(_) => {
                let start = loops.pop();
                for (variable, &born) in variables.iter_mut().zip(&born) {
                    if born < start && variable.uses.last().copied() > start {
                        variable.uses.push(position);
                    }
                }
            }
            _ => {}
        }
    }
}
