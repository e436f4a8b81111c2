//! A gate-level simulator that counts the transitions of every net.
//!
//! Every cycle is simulated without delays. One cycle in `TIMED_EVERY` is also simulated with
//! each cell's delay, which shows the glitches. The clock is ideal.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use crate::cells::{Cells, switching_energy};
use crate::synthesis::{Bit, ByPart, Instance, Netlist, part_of};

/// One cycle in this many is simulated with delays. It is a prime, so that the sampled cycles do
/// not keep falling on the same instruction of a loop.
const TIMED_EVERY: u64 = 31;
/// When the RAM's output changes after the clock edge, in ns: about when a flip-flop's does.
const INPUT_DELAY: f32 = 0.2;

/// One output of a combinational cell. Net 0 is always low, and net 1 always high.
struct Gate {
    inputs: [u32; 4],
    output: u32,
    truth_table: u16,
}

struct FlipFlop {
    d: usize,
    q: usize,
    clock: usize,
    /// The net that lets its clock through.
    enable: usize,
}

#[derive(Clone, Default)]
struct Net {
    part: usize,
    /// Of its driver, in ns.
    delay: f32,
    /// The energy of one transition, in pJ: in the net's driver, on the pins that it drives, and
    /// inside their cells.
    energy: f64,
}

/// Energy in pJ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Energy {
    /// Clocks, and transitions that last.
    pub settled: ByPart,
    /// Transitions that are undone within their cycle, scaled up from the timed cycles.
    pub glitches: ByPart,
}

/// A processor's netlist, running.
pub struct Gates {
    ports: HashMap<String, Vec<usize>>,
    nets: Vec<Net>,
    /// Each comes after those that drive it.
    gates: Vec<Gate>,
    flip_flops: Vec<FlipFlop>,
    /// Each clock net, with the net that enables it.
    clocks: Vec<(usize, usize)>,
    values: Vec<u8>,
    /// The values at the end of the cycle before.
    previous: Vec<u8>,
    transitions: Vec<u32>,
    glitches: Vec<u32>,
    /// In a timed cycle, when each net changes.
    waves: Vec<Vec<f32>>,
    cycles: u64,
}

fn net(bit: &Bit) -> usize {
    match bit {
        Bit::Net(number) => *number,
        Bit::Constant(value) => usize::from(value == "1"),
    }
}

fn pin(instance: &Instance, name: &str) -> Option<usize> {
    instance.connections.get(name)?.first().map(net)
}

fn is_output(pin: &str) -> bool {
    pin.starts_with(['Y', 'Q'])
}

/// A combinational output's value, from the inputs in alphabetical order.
fn function(cell: &str, output: &str, [a, b, c, d]: [bool; 4]) -> Result<bool> {
    Ok(match (cell.rsplit_once('X').map_or(cell, |(kind, _drive)| kind), output) {
        ("BUF", _) => a,
        ("INV", _) => !a,
        ("AND2", _) => a & b,
        ("OR2", _) => a | b,
        ("NAND2", _) => !(a & b),
        ("NOR2", _) => !(a | b),
        ("NAND3", _) => !(a & b & c),
        ("NOR3", _) => !(a | b | c),
        ("XOR2", _) => a ^ b,
        ("XNOR2", _) => a == b,
        ("AOI21", _) => !(a & b | c),
        ("OAI21", _) => !((a | b) & c),
        ("AOI22", _) => !(a & b | c & d),
        ("OAI22", _) => !((a | b) & (c | d)),
        ("MUX2", _) => !if c { a } else { b },
        ("FA", "YS") => a ^ b ^ c,
        ("FA", _) => a & b | c & (a ^ b),
        // Latches occur only in clock gates, where the value held at each clock edge is the input
        // D. That is the second input, since CLK comes first alphabetically.
        ("LATCH", _) => b,
        _ => bail!("no model of the cell {cell}"),
    })
}

impl Gates {
    /// The netlist with every flip-flop low, which is idle, and the reset released.
    pub fn new(netlist: &Netlist, cells: &Cells) -> Result<Self> {
        let module = &netlist.module;
        let bits = |(name, port): (&String, &crate::synthesis::Port)| {
            (name.clone(), port.bits.iter().map(net).collect())
        };
        let ports: HashMap<String, Vec<usize>> = module.ports.iter().map(bits).collect();
        let nets = characterise(netlist, cells);
        let root = ports["clk_i"][0];

        let (mut gates, mut flip_flops, mut clocks) = (Vec::new(), Vec::new(), vec![(root, 1)]);
        for instance in module.cells.values() {
            let at = |name| pin(instance, name).unwrap_or(0);
            if instance.cell.starts_with("DFF") {
                flip_flops.push(FlipFlop { d: at("D"), q: at("Q"), clock: at("CLK"), enable: 1 });
            } else if at("A") == root {
                // A clock gate's AND, or the inverter before the gates' latches.
                clocks.push((at("Y"), pin(instance, "B").unwrap_or(1)));
            } else {
                gates.extend(gates_of(instance)?);
            }
        }
        for flip_flop in &mut flip_flops {
            match clocks.iter().find(|clock| clock.0 == flip_flop.clock) {
                Some(&(_, enable)) => flip_flop.enable = enable,
                None => bail!("a flip-flop has an unknown clock"),
            }
        }

        let count = nets.len();
        let mut simulation = Self {
            gates: in_order(gates, count)?,
            values: vec![0; count],
            previous: vec![0; count],
            transitions: vec![0; count],
            glitches: vec![0; count],
            waves: vec![Vec::new(); count],
            cycles: 0,
            ports,
            nets,
            flip_flops,
            clocks,
        };
        simulation.values[1] = 1;
        simulation.set("rst_ni", 1);
        simulation.settle();
        Ok(simulation)
    }

    /// Drives an input port.
    pub fn set(&mut self, port: &str, value: u32) {
        for (bit, &net) in self.ports[port].iter().enumerate() {
            self.values[net] = (value >> bit & 1) as u8;
        }
    }

    /// Reads an output port.
    pub fn get(&self, port: &str) -> u32 {
        self.ports[port]
            .iter()
            .rev()
            .fold(0, |value, &net| value << 1 | u32::from(self.values[net]))
    }

    /// The rising edge. Set the inputs after it, then call [`Self::settle`].
    pub fn clock(&mut self) {
        self.previous.copy_from_slice(&self.values);
        for &(clock, enable) in &self.clocks {
            self.transitions[clock] += 2 * u32::from(self.previous[enable]);
        }
        for flip_flop in
            self.flip_flops.iter().filter(|flip_flop| self.previous[flip_flop.enable] == 1)
        {
            self.values[flip_flop.q] = self.previous[flip_flop.d];
        }
    }

    /// Carries the changes since the clock edge through the logic.
    pub fn settle(&mut self) {
        for gate in &self.gates {
            self.values[gate.output as usize] =
                (gate.truth_table >> gate.row(&self.values) & 1) as u8;
        }
        for ((count, now), before) in
            self.transitions.iter_mut().zip(&self.values).zip(&self.previous)
        {
            *count = count.wrapping_add((now ^ before).into());
        }
        self.cycles += 1;
        if self.cycles.is_multiple_of(TIMED_EVERY) {
            self.count_glitches();
        }
    }

    /// Repeats the cycle with inertial delays: a pulse shorter than a cell's delay dies in it.
    fn count_glitches(&mut self) {
        for (at, wave) in self.waves.iter_mut().enumerate() {
            wave.clear();
            wave.extend((self.values[at] != self.previous[at]).then_some(self.nets[at].delay));
        }
        let mut events = Vec::new();
        for gate in &self.gates {
            events.clear();
            for (bit, &input) in gate.inputs.iter().enumerate() {
                events.extend(self.waves[input as usize].iter().map(|&time| (time, bit)));
            }
            events.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
            let output = gate.output as usize;
            let (wave, mut row) = (&mut self.waves[output], gate.row(&self.previous));
            wave.clear();
            for &(time, bit) in &events {
                let changes =
                    (gate.truth_table >> row ^ gate.truth_table >> (row ^ 1 << bit)) & 1 == 1;
                row ^= 1 << bit;
                if changes && wave.pop_if(|pending| *pending > time).is_none() {
                    wave.push(time + self.nets[output].delay);
                }
            }
            self.glitches[output] += wave.len() as u32 & !1;
        }
    }

    /// The energy since the last call.
    pub fn take_energy(&mut self) -> Energy {
        let mut energy = Energy::default();
        for (at, net) in self.nets.iter().enumerate() {
            let take = |counts: &mut [u32]| f64::from(std::mem::take(&mut counts[at])) * net.energy;
            energy.settled[net.part] += take(&mut self.transitions);
            energy.glitches[net.part] += take(&mut self.glitches) * TIMED_EVERY as f64;
        }
        energy
    }
}

impl Gate {
    fn row(&self, values: &[u8]) -> u8 {
        let [a, b, c, d] = self.inputs.map(|net| values[net as usize]);
        a | b << 1 | c << 2 | d << 3
    }
}

fn gates_of(instance: &Instance) -> Result<Vec<Gate>> {
    let (outputs, pins): (Vec<_>, Vec<_>) =
        instance.connections.iter().partition(|pin| is_output(pin.0));
    let inputs = std::array::from_fn(|at| pins.get(at).map_or(0, |pin| net(&pin.1[0]) as u32));
    let gate = |(name, bits): (&String, &Vec<Bit>)| {
        let mut truth_table = 0;
        for row in 0..16 {
            let value =
                function(&instance.cell, name, [0, 1, 2, 3].map(|bit| row >> bit & 1 == 1))?;
            truth_table |= u16::from(value) << row;
        }
        Ok(Gate { inputs, output: net(&bits[0]) as u32, truth_table })
    };
    outputs.into_iter().map(gate).collect()
}

/// Sorts the gates by their depth in the logic.
fn in_order(mut pending: Vec<Gate>, nets: usize) -> Result<Vec<Gate>> {
    let (mut ordered, mut unknown) = (Vec::new(), vec![false; nets]);
    pending.iter().for_each(|gate| unknown[gate.output as usize] = true);
    while !pending.is_empty() {
        let is_ready = |gate: &mut Gate| gate.inputs.iter().all(|&net| !unknown[net as usize]);
        let ready: Vec<_> = pending.extract_if(.., is_ready).collect();
        ensure!(!ready.is_empty(), "the netlist has a combinational loop");
        ready.iter().for_each(|gate| unknown[gate.output as usize] = false);
        ordered.extend(ready);
    }
    Ok(ordered)
}

/// Each net's delay and energy. A net belongs to its driver's part; ports belong to the core.
fn characterise(netlist: &Netlist, cells: &Cells) -> Vec<Net> {
    let pins = || {
        netlist.module.cells.iter().flat_map(|(name, instance)| {
            instance
                .connections
                .iter()
                .map(move |(pin, bits)| (name, &instance.cell, pin, net(&bits[0])))
        })
    };
    let ports = netlist.module.ports.values().flat_map(|port| port.bits.iter().map(net));
    let count = 1 + pins().map(|pin| pin.3).chain(ports).max().unwrap_or(1);
    let (mut loads, mut inside) = (vec![0.0; count], vec![0.0; count]);
    for (_, cell, pin, at) in pins().filter(|pin| !is_output(pin.2)) {
        loads[at] += cells.capacitance(cell, pin);
        inside[at] += cells.energy(cell, pin, 0.0);
    }
    let port = |at: usize| Net {
        part: 0,
        delay: INPUT_DELAY,
        energy: inside[at] + switching_energy(loads[at]),
    };
    let mut nets: Vec<_> = (0..count).map(port).collect();
    for (name, cell, pin, at) in pins().filter(|pin| is_output(pin.2)) {
        let (delay, energy) =
            (cells.delay(cell, pin, loads[at]), cells.energy(cell, pin, loads[at]));
        nets[at] = Net { part: part_of(name), delay: delay as f32, energy: inside[at] + energy };
    }
    nets
}
