//! The cycles and the stack of a run, on a Cortex-M4 with no wait states. `docs/embedded.md` has
//! the rules.

use super::decode::{Class, Instruction, decode_all};
use super::unicorn::{ARM, Core, Observer};
use crate::image::Image;

/// No operation takes this long, so a run that does has gone astray.
const LIMIT: u64 = 2_000_000_000;

pub struct Meter {
    base: u32,
    /// For each halfword of the code, the instruction that would start there.
    code: Vec<Instruction>,
    /// The cycles spent at each halfword.
    pub profile: Vec<u64>,
    pub run: Run,
}

#[derive(Default)]
pub struct Run {
    pub cycles: u64,
    pub lowest_stack: Option<u32>,
    /// The last instruction, and the address after it.
    last: Option<(Instruction, u32)>,
    left_in_block: u8,
}

impl Meter {
    pub fn new(image: &Image) -> Self {
        let (base, bytes) = image.flash();
        let code = decode_all(&bytes);
        Self { base, profile: vec![0; code.len()], code, run: Run::default() }
    }

    pub fn address(&self, halfword: usize) -> u32 {
        self.base + 2 * halfword as u32
    }
}

impl Observer for Meter {
    fn instruction(&mut self, core: &Core, address: u32) {
        let index = |address: u32| (address.wrapping_sub(self.base) / 2) as usize;
        let Some(&this) = self.code.get(index(address)).filter(|_| self.run.cycles < LIMIT) else {
            return core.stop();
        };
        let (run, mut cycles, mut before) = (&mut self.run, 0, None);
        if let Some((last, mut next)) = run.last {
            if last.may_grow_stack {
                run.lowest_stack = Some(core.get(ARM.sp).min(run.lowest_stack.unwrap_or(u32::MAX)));
            }
            before = Some(last);
            // Unicorn does not report the instructions that an IT block skips.
            while run.left_in_block > 0 && next != address {
                let bytes = self.code[index(next)].bytes;
                before = Some(Instruction { class: Class::Fixed(1), bytes, ..last });
                (next, cycles) = (next + u32::from(bytes), cycles + 1);
                run.left_in_block -= 1;
            }
            if next != address {
                let straddles = this.bytes == 4 && !address.is_multiple_of(4);
                cycles += 1 + u8::from(last.indirect) + u8::from(straddles);
                before = None;
            }
        }
        run.left_in_block = run.left_in_block.saturating_sub(1);

        cycles += match (this.class, before.map(|before| before.class)) {
            (Class::Fixed(cycles), _) => cycles,
            (Class::Pipelined { address, .. }, Some(Class::Pipelined { loads, .. }))
                if loads != 0 && loads & address == 0 =>
            {
                1
            }
            (Class::Pipelined { .. }, _) => 2,
            (Class::IfThen(length), _) => {
                run.left_in_block = length;
                u8::from(before.is_none_or(|before| before.bytes != 2))
            }
        };
        run.cycles += u64::from(cycles);
        run.last = Some((this, address + u32::from(this.bytes)));
        self.profile[index(address)] += u64::from(cycles);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Machine, Processor};

    /// The cycles and the stack of these halfwords, which are followed by `bx lr` for one cycle.
    fn measure(code: &[u16]) -> (u64, u32) {
        let bytes = code.iter().chain(&[0x4770]).flat_map(|half| half.to_le_bytes()).collect();
        let image = Image::of_code(bytes);
        let mut machine = Machine::new(&image, Processor::CortexM4, Meter::new(&image)).unwrap();
        machine.call("start", &[], 0).unwrap();
        let run = &machine.observer().run;
        (run.cycles - 1, Machine::<Meter>::stack_used(run.lowest_stack))
    }

    #[test]
    fn each_rule_gives_its_cycles() {
        for (what, code, cycles) in [
            ("umaal r0, r1, r2, r3", &[0xfbe2, 0x0163][..], 1),
            ("udiv r1, r0, r0", &[0xfbb0, 0xf1f0], 7),
            ("ldr r1, [r0]; ldr r2, [r0, #4]", &[0x6801, 0x6842], 3),
            ("str r0, [r0]; ldr r1, [r0]; ldr r2, [r1]", &[0x6000, 0x6801, 0x680a], 5),
            ("movs r1, #0; str r1, [r0, r1]", &[0x2100, 0x5041], 3),
            ("ldrd r2, r3, [r0]", &[0xe9d0, 0x2300], 3),
            ("ldm r0!, {r1-r3}", &[0xc80e], 4),
            (
                "cmp r0, r0; ite ne; movne r1, #1; moveq r1, #2",
                &[0x4280, 0xbf14, 0x2101, 0x2102],
                3,
            ),
            ("b over; nop", &[0xe000, 0xbf00], 2),
            ("b over; nop; nop; mov.w r1, #0", &[0xe001, 0xbf00, 0xbf00, 0xf04f, 0x0100], 4),
        ] {
            assert_eq!(measure(code).0, cycles, "{what}");
        }
    }

    #[test]
    fn stack_that_is_reserved_but_not_written_counts() {
        // push {r4, r5}; sub sp, #64; add sp, #64; pop {r4, r5}
        assert_eq!(measure(&[0xb430, 0xb090, 0xb010, 0xbc30]), (8, 72));
    }
}
