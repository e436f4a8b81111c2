//! The measurements. Each runs the driver on random operands, and checks the result.

use anyhow::{Error, Result, ensure};
use ovalis_asm::Program;
use ovalis_hardware_driver::registers::Command;
use ovalis_hardware_driver::{Bus, Curve, Processor};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::cells::Cells;
use crate::design::{Design, Operation, assemble, curve_name};
use crate::oracle::Oracle;
use crate::power::{Meter, Power};
use crate::simulator::{Fault, Model, Simulator};
use crate::synthesis::{Block, ByPart, Netlist};

/// Verification's time depends on its public inputs, so it is a mean over this many signatures.
const VERIFY_SAMPLES: u64 = 32;

/// A design's cycles and area for one operation.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
    /// The design.
    pub design: Design,
    /// The operation.
    pub operation: Operation,
    /// Its time.
    pub time: Time,
    /// The synthesised logic, in GE.
    pub logic: ByPart,
    /// The RAM as the model prices it, in GE.
    pub ram: f64,
}

/// The cycles of an operation, with one block of hash for ECDSA, and without bus transfers.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// The mean, rounded.
    pub cycles: f64,
    /// The standard deviation, rounded.
    pub spread: f64,
    /// How many operations ran.
    pub samples: u64,
    /// The mean number of RAM accesses.
    pub accesses: f64,
}

/// The figures that the tables hold and the records do not.
#[derive(Clone, Copy, Debug)]
pub struct Details {
    /// The cycles in the worst case. For verification that is a signature which needs an addition
    /// at every bit. The other operations always take the same time.
    pub slowest: f64,
    /// The RAM built from latches, in GE.
    pub latch_ram: f64,
    /// The bus wrapper, in GE.
    pub wrapper: f64,
    /// The highest clock frequency, in MHz.
    pub clock: f64,
    /// The logic's power.
    pub power: Power,
}

/// A model of a RAM macro's area in gate equivalents (GE): a fixed part, and a part for each word.
/// Both come from a fit to the paper's six data memories, of 90 to 174 words. That fit has a third
/// term for constants, which is left out because we synthesise them.
pub fn modelled_ram(words: usize) -> f64 {
    (1627.0 + 11.41 * words as f64).round()
}

impl Figures {
    /// Simulates and synthesises `design`.
    pub fn measure(design: Design, operation: Operation, cells: &Cells) -> Result<Self> {
        let program = design.program()?;
        let logic =
            Netlist::synthesise(design.name, &program, Block::Processor, cells)?.area(cells)?;
        let samples = if operation == Operation::Verify { VERIFY_SAMPLES } else { 1 };
        let time = time(design, samples, |processor, rng| exercise(processor, operation, rng))?;
        Ok(Self { design, operation, time, logic, ram: modelled_ram(program.ram_words()) })
    }

    /// The total in GE, with the RAM as the model prices it.
    pub fn area(&self) -> f64 {
        self.logic.iter().sum::<f64>() + self.ram
    }

    /// Measures the rest.
    pub fn details(&self, cells: &Cells) -> Result<Details> {
        let (design, program) = (self.design, self.design.program()?);
        let synthesise = |block| Netlist::synthesise(design.name, &program, block, cells);
        let area = |block| Ok::<f64, Error>(synthesise(block)?.area(cells)?.iter().sum());
        let netlist = synthesise(Block::Processor)?;
        let mut processor = driver(Meter::new(&netlist, &program, cells)?)?;
        exercise(&mut processor, self.operation, &mut ChaCha8Rng::seed_from_u64(0))?;
        let slowest = match self.operation {
            Operation::Verify => time(design, 1, slowest_verification)?.cycles,
            _ => self.time.cycles,
        };
        Ok(Details {
            slowest,
            latch_ram: area(Block::LatchRam)?,
            wrapper: area(Block::Wrapper)?,
            clock: netlist.maximum_clock()?,
            power: processor.bus_mut().power(),
        })
    }
}

/// The driver on `bus`, with the legacy curves allowed.
pub fn driver<B: Bus<Error = Fault>>(bus: B) -> Result<Processor<B>> {
    Ok(Processor::new(bus)?.allow_legacy())
}

/// Runs one operation on random operands, and checks its result against the oracle.
pub fn exercise<B: Bus<Error = Fault>>(
    processor: &mut Processor<B>,
    operation: Operation,
    rng: &mut ChaCha8Rng,
) -> Result<()> {
    let (oracle, bytes) = (Oracle::new(processor.curve()), processor.curve().bytes());
    let (key, scalar) = (oracle.random_scalar(rng), oracle.random_scalar(rng));
    let point = oracle.public_key(&key);
    if operation == Operation::Mul {
        let mut product = vec![0; 1 + 2 * bytes];
        processor.mul(&oracle.encode(&scalar), &point, &mut product)?;
        ensure!(product == oracle.multiply(&scalar, &point), "the product is wrong");
        return Ok(());
    }
    let digest = hash_one_block(processor, rng)?;
    let expected = oracle.sign(&key, &digest, &scalar);
    if operation == Operation::Verify {
        return Ok(processor.verify(&point, &digest, &expected)?);
    }
    let mut signature = vec![0; 2 * bytes];
    processor.sign_with_k(
        &oracle.encode(&key),
        &digest,
        &oracle.encode(&scalar),
        &mut signature,
    )?;
    ensure!(signature == expected, "the signature is wrong");
    Ok(())
}

fn hash_one_block<B: Bus<Error = Fault>>(
    processor: &mut Processor<B>,
    rng: &mut ChaCha8Rng,
) -> Result<Vec<u8>> {
    let (mut message, mut digest) = ([0; 32], vec![0; processor.curve().digest_bytes()]);
    rng.fill_bytes(&mut message);
    processor.hash(&message, &mut digest)?;
    Ok(digest)
}

/// Verifies a signature whose u1 and u2 between them set every bit.
fn slowest_verification(processor: &mut Processor<Simulator>, rng: &mut ChaCha8Rng) -> Result<()> {
    let oracle = Oracle::new(processor.curve());
    let (n, key) = (&oracle.order, oracle.random_scalar(rng));
    let top = num_bigint::BigUint::from(1u8) << (n.bits() - 1);
    let (u1, u2) = (&top - 1u8, top);
    let sum = oracle.public_key(&((&u1 + &u2 * &key) % n));
    let (digest, signature) = oracle.signature_for(&u1, &u2, &sum);
    hash_one_block(processor, rng)?;
    Ok(processor.verify(&oracle.public_key(&key), &digest, &signature)?)
}

fn time(
    design: Design,
    samples: u64,
    work: impl Fn(&mut Processor<Simulator>, &mut ChaCha8Rng) -> Result<()>,
) -> Result<Time> {
    let mut processor = driver(Simulator::start(design.name, &design.program()?, Model::Rtl)?)?;
    let (mut cycles, mut accesses) = (Vec::new(), 0);
    for seed in 0..samples {
        work(&mut processor, &mut ChaCha8Rng::seed_from_u64(seed))?;
        let mut runs = std::mem::take(&mut processor.bus_mut().runs);
        runs.retain(|run| run.command != Command::Wipe as u32);
        cycles.push(runs.iter().map(|run| run.cycles as f64).sum::<f64>());
        accesses += runs.iter().map(|run| run.accesses).sum::<u64>();
    }
    let mean = cycles.iter().sum::<f64>() / samples as f64;
    let variance =
        cycles.iter().map(|each| (each - mean).powi(2)).sum::<f64>() / (samples - 1).max(1) as f64;
    Ok(Time {
        cycles: mean.round(),
        spread: variance.sqrt().round(),
        samples,
        accesses: (accesses / samples) as f64,
    })
}

/// `programs/test/field.s`, whose commands are the field routines, and a simulation of it.
pub fn field_probe(curve: Curve) -> Result<(Program, Simulator)> {
    let program = assemble("test/field.s", curve, &[Operation::Sign, Operation::Verify])?;
    let simulator =
        Simulator::start(&format!("field-{}", curve_name(curve)), &program, Model::Rtl)?;
    Ok((program, simulator))
}

/// Cycles and program entries of addition, multiplication, squaring and inversion, each from RAM
/// to RAM with its calls. Inversion's entries leave out the routines that it shares.
pub fn field_operations(curve: Curve) -> Result<[(u64, usize); 4]> {
    let (program, mut simulator) = field_probe(curve)?;
    let mut cycles = |command| {
        simulator.execute(command)?;
        Ok::<_, Fault>(simulator.runs.last().map_or(0, |run| run.cycles))
    };
    // The overhead of a command, which is subtracted. The empty command has the same last two
    // instructions as the others, but lacks their first jump, hence the + 1.
    let overhead = cycles(0)? + 1;
    let mut measure = |command, label, shared: &[&str]| {
        Ok::<_, Fault>((cycles(command)? - overhead, program.entries_of(label, shared) - 1))
    };
    Ok([
        measure(1, "sum", &["end"])?,
        measure(3, "field_product", &["end"])?,
        measure(4, "field_square", &["end"])?,
        measure(5, "inverse", &["sum", "field_product", "field_square"])?,
    ])
}
