//! Power and energy: the driver runs an operation on the gate-level simulator.

use anyhow::Result;
use ovalis_asm::Program;
use ovalis_hardware_driver::Bus;
use ovalis_hardware_driver::registers::{self, Command};

use crate::cells::Cells;
use crate::gates::{Energy, Gates};
use crate::simulator::{CYCLE_LIMIT, Fault};
use crate::synthesis::{ByPart, Netlist, part_of};

/// A processor's netlist, with a model of the RAM and of as much wrapper as the driver needs.
pub struct Meter {
    gates: Gates,
    ram: Vec<u16>,
    identity: u32,
    leakage: ByPart,
    energy: Energy,
    /// The cycles of all commands so far, without the driver's wipes.
    pub cycles: u64,
}

/// Power at 1 MHz, in µW.
#[derive(Clone, Copy, Debug)]
pub struct Power {
    /// With glitches and leakage.
    pub parts: ByPart,
    /// The total that a simulation without delays gives.
    pub without_glitches: f64,
}

impl Meter {
    /// The netlist of the processor that runs `program`, idle.
    pub fn new(netlist: &Netlist, program: &Program, cells: &Cells) -> Result<Self> {
        let mut leakage = ByPart::default();
        for (name, instance) in &netlist.module.cells {
            leakage[part_of(name)] += cells.leakage(&instance.cell);
        }
        Ok(Self {
            gates: Gates::new(netlist, cells)?,
            ram: vec![0; program.ram_words()],
            identity: registers::SIGNATURE << 16
                | u32::from(program.symbol("IDENTITY").unwrap_or(0)),
            leakage,
            energy: Energy::default(),
            cycles: 0,
        })
    }

    /// The mean over all commands so far. At 1 MHz, a pJ in each cycle is a µW.
    pub fn power(&self) -> Power {
        let settled =
            |part: usize| self.energy.settled[part] / self.cycles as f64 + self.leakage[part];
        Power {
            parts: [0, 1, 2]
                .map(|part| settled(part) + self.energy.glitches[part] / self.cycles as f64),
            without_glitches: (0..3).map(settled).sum(),
        }
    }

    fn run(&mut self, command: u32) -> Result<(), Fault> {
        let gates = &mut self.gates;
        gates.set("command_i", command);
        gates.set("start_i", 1);
        gates.settle();
        gates.take_energy();
        for cycle in 0..CYCLE_LIMIT {
            let [request, write, address, data] =
                ["ram_req_o", "ram_we_o", "ram_addr_o", "ram_wdata_o"].map(|port| gates.get(port));
            gates.clock();
            gates.set("start_i", 0);
            match (request, write) {
                (1, 1) => self.ram[address as usize] = data as u16,
                (1, _) => gates.set("ram_rdata_i", self.ram[address as usize].into()),
                _ => {}
            }
            gates.settle();
            if gates.get("busy_o") == 0 {
                let energy = gates.take_energy();
                if command != Command::Wipe as u32 {
                    self.cycles += u64::from(cycle);
                    for part in 0..3 {
                        self.energy.settled[part] += energy.settled[part];
                        self.energy.glitches[part] += energy.glitches[part];
                    }
                }
                return Ok(());
            }
        }
        Err(Fault::Hung)
    }

    fn word(&mut self, offset: u32) -> &mut u16 {
        &mut self.ram[(offset - registers::RAM) as usize / 4]
    }
}

impl Bus for Meter {
    type Error = Fault;

    fn read(&mut self, offset: u32) -> Result<u32, Fault> {
        Ok(match offset {
            registers::IDENTITY => self.identity,
            registers::STATUS => self.gates.get("status_o") << 4 | registers::DONE,
            _ => (*self.word(offset)).into(),
        })
    }

    fn write(&mut self, offset: u32, value: u32) -> Result<(), Fault> {
        if offset == registers::COMMAND {
            return self.run(value);
        }
        *self.word(offset) = value as u16;
        Ok(())
    }
}
