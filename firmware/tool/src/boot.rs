//! Runs a boot loader from reset under the cycle model, until it starts the application or halts.

use anyhow::{Context, Result, ensure};

use crate::image::Image;
use crate::measure::print_profile;
use crate::model::cycles::Meter;
use crate::model::unicorn::{Core, Observer};
use crate::model::{Machine, Processor};

/// The page that holds VTOR. In the model it is plain memory.
const SYSTEM_CONTROL: (u32, usize) = (0xe000_e000, 4096);
const PAINT: u8 = 0xa5;

struct Watcher {
    meter: Meter,
    last_address: u32,
    /// It has come to an instruction that branches to itself.
    has_halted: bool,
}

impl Observer for Watcher {
    fn instruction(&mut self, core: &Core, address: u32) {
        self.has_halted = std::mem::replace(&mut self.last_address, address) == address;
        // The meter itself stops at the first instruction outside the boot loader.
        if self.has_halted { core.stop() } else { self.meter.instruction(core, address) }
    }
}

/// Puts `slot` at the symbol `slot_start`. The result is `started` or `refused`, then the bytes of
/// flash, of stack, and of statics and heap, and then the cycles.
pub fn measure(processor: Processor, image: &Image, slot: &[u8], profile: bool) -> Result<String> {
    let meter = Meter::new(image, processor);
    let watcher = Watcher { meter, last_address: 0, has_halted: false };
    let mut machine = Machine::new(image, processor, watcher)?;
    let slot_start = image.address_of("slot_start")?;
    machine.core().map(SYSTEM_CONTROL.0, SYSTEM_CONTROL.1)?;
    machine.core().write(slot_start, slot)?;
    machine.set_statics(&vec![PAINT; machine.statics()?.len()])?;

    let (_, flash) = image.flash();
    let vectors = flash.as_chunks().0.first_chunk().context("the image has no vector table")?;
    let [stack_top, reset] = vectors.map(u32::from_le_bytes);
    machine.run(reset, stack_top)?;

    let other_ram = machine.statics()?.iter().rposition(|&b| b != PAINT).map_or(0, |last| last + 1);
    let Watcher { meter, last_address, has_halted } = machine.observer();
    let is_in_slot = (last_address.wrapping_sub(slot_start) as usize) < slot.len();
    let function = image.name_at(*last_address);
    ensure!(is_in_slot || *has_halted, "it stopped at {last_address:#x}, in {function}");
    if profile {
        print_profile(image, meter);
    }

    let outcome = if is_in_slot { "started" } else { "refused" };
    let stack = stack_top - meter.lowest_stack.unwrap_or(stack_top);
    Ok(format!("{outcome} {} {stack} {other_ram} {}", image.flash_bytes(), meter.cycles))
}
