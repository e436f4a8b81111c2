//! Gives variables their registers, evicting the one that is needed last (Belady), and gathers the
//! loads: on a Cortex-M4 a load takes two cycles, or one if it follows another.

use super::code::{Code, Instruction, Kind, Var};

const NAMES: [&str; 15] =
    ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr", "sp"];
const LR: usize = 13;
const SP: usize = 14;

/// A routine that may change every register. It returns to its caller.
pub struct Assembled {
    pub lines: Vec<String>,
    pub cycles: usize,
}

/// The faster of the routine with and without `lr`, which has to be saved.
pub fn assemble(code: &Code) -> Assembled {
    fastest([LR, LR + 1].map(|registers| Allocator::new(code, registers).run(code)))
}

pub fn fastest(candidates: impl IntoIterator<Item = Assembled>) -> Assembled {
    candidates.into_iter().min_by_key(|routine| routine.cycles).expect("there is a candidate")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    None,
    /// With the base register and the offset.
    Load(usize, usize),
    Store(usize, usize),
}

struct Line {
    text: String,
    /// Sets of registers.
    reads: u32,
    writes: u32,
    access: Access,
}

#[derive(Clone, Default)]
struct Variable {
    /// The instructions that still read it, the nearest last.
    uses: Vec<usize>,
    register: Option<usize>,
    slot: Option<usize>,
    constant: Option<u32>,
}

struct Allocator {
    variables: Vec<Variable>,
    holders: Vec<Option<Var>>,
    /// The registers that the current instruction has taken.
    locked: u32,
    free_slots: Vec<usize>,
    slots: usize,
    lines: Vec<Line>,
    last_touched: [usize; NAMES.len()],
}

fn set_of(registers: &[usize]) -> u32 {
    registers.iter().fold(0, |set, register| set | 1 << register)
}

impl Allocator {
    fn new(code: &Code, registers: usize) -> Self {
        let mut variables = vec![Variable::default(); code.variables];
        for (position, instruction) in code.instructions.iter().enumerate().rev() {
            instruction.inputs.iter().for_each(|var| variables[var.0].uses.push(position));
        }
        code.constants.iter().for_each(|(&value, var)| variables[var.0].constant = Some(value));
        let (locked, free_slots, slots, lines, last_touched) = Default::default();
        let holders = vec![None; registers];
        Self { variables, holders, locked, free_slots, slots, lines, last_touched }
    }

    fn run(mut self, code: &Code) -> Assembled {
        (0..Code::ARGUMENTS).for_each(|index| self.define(Var(index), index));
        for (position, instruction) in code.instructions.iter().enumerate() {
            self.locked = 0;
            self.instruction(position, instruction);
        }
        self.raise_spills();
        self.gather_loads();

        let is_load = |line: &Line| matches!(line.access, Access::Load(..));
        let stalls = self.lines.chunk_by(|a, b| is_load(a) && is_load(b));
        let stalls = stalls.filter(|run| is_load(&run[0])).count();
        let saves_lr = self.holders.len() > LR;
        let frame =
            |mnemonic| (self.slots > 0).then(|| format!("{mnemonic} sp, #{}", 4 * self.slots));
        let lines: Vec<String> = (saves_lr.then(|| "push {{lr}}".to_owned()).into_iter())
            .chain(frame("sub"))
            .chain(self.lines.iter().map(|line| line.text.clone()))
            .chain(frame("add"))
            .chain([if saves_lr { "pop {{pc}}" } else { "bx lr" }.to_owned()])
            .collect();
        Assembled { cycles: lines.len() + stalls + 2 * usize::from(saves_lr), lines }
    }

    fn instruction(
        &mut self,
        position: usize,
        Instruction { kind, outputs, inputs }: &Instruction,
    ) {
        let tied = if let Kind::Accumulate(_) = kind { 2 } else { 0 };
        self.locked =
            set_of(&Vec::from_iter(inputs.iter().filter_map(|var| self.variables[var.0].register)));
        let mut sources = Vec::new();
        for (index, &var) in inputs.iter().enumerate() {
            let survives =
                self.variables[var.0].uses[0] > position || inputs[..index].contains(&var);
            let register = match self.variables[var.0].register {
                Some(register) if index >= tied || !survives => register,
                _ => self.copy_of(var),
            };
            if index >= tied {
                self.define(var, register);
            }
            sources.push(register);
        }
        for &var in inputs {
            self.variables[var.0].uses.pop();
            self.release_if_dead(var);
        }

        // A result may take any input's register. The first's gives the shortest encoding.
        self.locked = 0;
        let reusable = |this: &Self| sources.iter().copied().find(|&r| this.is_free(r));
        let mut targets = Vec::new();
        for &source in &sources[..outputs.len()] {
            let register = match kind {
                Kind::Accumulate(_) => source,
                Kind::Load(_) => self.take(),
                _ => reusable(self).unwrap_or_else(|| self.take()),
            };
            self.locked |= 1 << register;
            targets.push(register);
        }
        outputs.iter().zip(&targets).for_each(|(&var, &register)| self.define(var, register));

        match kind {
            Kind::Load(offset) => self.load(targets[0], sources[0], *offset),
            Kind::Store(offset) => self.store(sources[0], sources[1], *offset),
            Kind::Accumulate(mnemonic) => {
                self.push(format!("{mnemonic} {}", list(&sources)), &targets, &sources)
            }
            Kind::Plain { mnemonic, suffix } => {
                let text = format!("{mnemonic} {}, {}{suffix}", list(&targets), list(&sources));
                self.push(text, &targets, &sources);
            }
        }
    }

    fn define(&mut self, var: Var, register: usize) {
        (self.holders[register], self.variables[var.0].register) = (Some(var), Some(register));
        self.release_if_dead(var);
    }

    fn release_if_dead(&mut self, var: Var) {
        let variable = &mut self.variables[var.0];
        if variable.uses.is_empty() {
            variable.register.take().inspect(|&register| self.holders[register] = None);
            self.free_slots.extend(variable.slot.take());
        }
    }

    fn is_free(&self, register: usize) -> bool {
        self.holders[register].is_none() && self.locked & 1 << register == 0
    }

    /// Locks a free register: the one idle longest, so that a load into it can move furthest up.
    fn take(&mut self) -> usize {
        let free = (0..self.holders.len()).filter(|&register| self.is_free(register));
        let register = free.min_by_key(|&r| self.last_touched[r]).unwrap_or_else(|| self.evict());
        self.locked |= 1 << register;
        register
    }

    fn evict(&mut self) -> usize {
        let candidates = (self.holders.iter().enumerate())
            .filter_map(|(register, holder)| Some((register, (*holder)?)))
            .filter(|(register, _)| self.locked & 1 << register == 0);
        let (register, var) = candidates
            .max_by_key(|(_, var)| self.variables[var.0].uses.last())
            .expect("no instruction needs every register");
        let variable = &mut self.variables[var.0];
        (self.holders[register], variable.register) = (None, None);
        if variable.slot.is_none() && variable.constant.is_none() {
            let slot = self.free_slots.pop().unwrap_or(self.slots);
            (variable.slot, self.slots) = (Some(slot), self.slots.max(slot + 1));
            self.store(register, SP, slot);
        }
        register
    }

    /// A newly locked register with the variable's value. The flags are left alone.
    fn copy_of(&mut self, var: Var) -> usize {
        let target = self.take();
        let name = NAMES[target];
        match self.variables[var.0] {
            Variable { register: Some(source), .. } => {
                self.push(format!("mov {name}, {}", NAMES[source]), &[target], &[source]);
            }
            Variable { slot: Some(slot), .. } => self.load(target, SP, slot),
            Variable { constant: Some(value @ 0xffff_ff00..), .. } => {
                self.push(format!("mvn {name}, #{}", !value), &[target], &[]);
            }
            Variable { constant: Some(value), .. } => {
                self.push(format!("movw {name}, #{}", value & 0xffff), &[target], &[]);
                if value >> 16 != 0 {
                    self.push(format!("movt {name}, #{}", value >> 16), &[target], &[target]);
                }
            }
            _ => panic!("a variable is read before it is written"),
        }
        target
    }

    fn push(&mut self, text: String, writes: &[usize], reads: &[usize]) {
        let (access, position) = (Access::None, self.lines.len() + 1);
        writes.iter().chain(reads).for_each(|&register| self.last_touched[register] = position);
        self.lines.push(Line { text, reads: set_of(reads), writes: set_of(writes), access });
    }

    fn load(&mut self, target: usize, base: usize, offset: usize) {
        self.push(transfer("ldr", target, base, offset), &[target], &[base]);
        self.lines.last_mut().expect("just pushed").access = Access::Load(base, offset);
    }

    fn store(&mut self, source: usize, base: usize, offset: usize) {
        self.push(transfer("str", source, base, offset), &[], &[source, base]);
        self.lines.last_mut().expect("just pushed").access = Access::Store(base, offset);
    }

    /// Moves each spill up to where its value is made, so that its register is free for longer.
    fn raise_spills(&mut self) {
        for index in 0..self.lines.len() {
            let Line { reads, access: Access::Store(SP, slot), .. } = self.lines[index] else {
                continue;
            };
            let stops = |line: &Line| {
                line.writes & reads != 0
                    || [Access::Load(SP, slot), Access::Store(SP, slot)].contains(&line.access)
            };
            let mut place = self.lines[..index].iter().rposition(stops).map_or(0, |stop| stop + 1);
            while let Access::Load(..) = self.lines[place].access {
                place += 1;
            }
            self.lines[place..=index].rotate_right(1);
        }
    }

    /// Moves each load up to the one before it, if nothing between them is in its way. Routines
    /// read their arguments' memory only before they write it, so only stack slots can clash.
    fn gather_loads(&mut self) {
        for index in 0..self.lines.len() {
            let Line { reads, writes, access: Access::Load(base, offset), .. } = self.lines[index]
            else {
                continue;
            };
            let stops = |line: &Line| {
                matches!(line.access, Access::Load(..))
                    || line.access == Access::Store(base, offset)
                    || (line.reads | line.writes) & writes != 0
                    || line.writes & reads != 0
            };
            if let Some(stop) = self.lines[..index].iter().rposition(stops)
                && let Access::Load(..) = self.lines[stop].access
            {
                self.lines[stop + 1..=index].rotate_right(1);
            }
        }
    }
}

fn list(registers: &[usize]) -> String {
    Vec::from_iter(registers.iter().map(|&register| NAMES[register])).join(", ")
}

fn transfer(mnemonic: &str, register: usize, base: usize, offset: usize) -> String {
    format!("{mnemonic} {}, [{}, #{}]", NAMES[register], NAMES[base], 4 * offset)
}
