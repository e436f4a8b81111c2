//! A `Field` whose elements stay in the coprocessor. It needs only `core`.

use core::cell::Cell;

use ovalis::field::{Field, PrimeField};
use ovalis::int::{Choice, Uint, Word};
use ovalis::{Error, Result};

use crate::registers::*;

const MAX_POLLS: usize = 100_000;
/// Slots that are never handed out: p, R^2, the number 1, and one for results that nobody reads.
const P: u8 = 0;
const R2: u8 = 1;
const UNIT: u8 = 2;
const SPARE: u8 = 3;

/// The device, which of its slots are free, and whether it has failed.
pub struct Device<B> {
    bus: B,
    free: Cell<u128>,
    has_failed: Cell<bool>,
}

impl<B: Bus> Device<B> {
    pub fn new(bus: B) -> Self {
        Self { bus, free: Cell::new(u128::MAX << (SPARE + 1)), has_failed: Cell::new(false) }
    }

    /// Gives the status. A fault or a time-out is remembered, and all later work is skipped.
    fn run(&self, operation: Operation, slots: [u8; 3]) -> u32 {
        if self.has_failed.get() {
            return 0;
        }
        self.bus
            .write(COMMAND, u32::from_be_bytes([operation as u8, slots[0], slots[1], slots[2]]));
        let status =
            (0..MAX_POLLS).map(|_| self.bus.read(STATUS)).find(|status| status & BUSY == 0);
        self.has_failed.set(status.is_none_or(|status| status & FAULT != 0));
        status.unwrap_or(0)
    }

    fn write(&self, slot: u8, value: &Uint) {
        let mut bytes = [[0; 4]; SLOT_WORDS];
        value.write_be_bytes(bytes.as_flattened_mut());
        for (index, word) in bytes.into_iter().rev().enumerate() {
            self.bus
                .write(SLOTS + usize::from(slot) * SLOT_WORDS + index, u32::from_be_bytes(word));
        }
    }

    fn read(&self, slot: u8) -> Uint {
        let top = SLOTS + (usize::from(slot) + 1) * SLOT_WORDS - 1;
        let bytes: [_; SLOT_WORDS] =
            core::array::from_fn(|index| self.bus.read(top - index).to_be_bytes());
        Uint::from_be_bytes(bytes.as_flattened()).unwrap_or(Uint::ZERO)
    }
}

/// An element a, held in the device as aR. Dropping it wipes and frees the slot.
pub struct Slot<'d, B: Bus> {
    device: &'d Device<B>,
    index: u8,
}

impl<B: Bus> Drop for Slot<'_, B> {
    fn drop(&mut self) {
        // Wipe the slot by writing over the bus, which still works after a command has failed.
        self.device.write(self.index, &Uint::ZERO);
        if self.index != SPARE {
            self.device.free.update(|free| free | 1 << self.index);
        }
    }
}

/// GF(p) on a device, which it has to itself.
pub struct Coprocessor<'d, B> {
    device: &'d Device<B>,
    p: Uint,
}

impl<'d, B: Bus> Coprocessor<'d, B> {
    /// Loads an odd prime, and forgets an earlier failure.
    pub fn new(device: &'d mut Device<B>, p: &Uint) -> Self {
        device.has_failed.set(false);
        let (length, low) = (p.bits_vartime().div_ceil(32), p.words()[0] as u32);
        let newton =
            |inverse: u32, _| inverse.wrapping_mul(2u32.wrapping_sub(low.wrapping_mul(inverse)));
        device.bus.write(LENGTH, length as u32);
        device.bus.write(INVERSE, (0..4).fold(low, newton).wrapping_neg());
        for (slot, value) in [(P, p), (R2, &Uint::ONE), (UNIT, &Uint::ONE)] {
            device.write(slot, value);
        }
        for _ in 0..2 * 32 * length {
            device.run(Operation::Add, [R2; 3]);
        }
        Self { device, p: *p }
    }
}

impl<'d, B: Bus> Field for Coprocessor<'d, B> {
    type Element = Slot<'d, B>;

    fn bits(&self) -> usize {
        self.p.bits_vartime()
    }

    /// Running out of slots is a failure like any other.
    fn zero(&self) -> Self::Element {
        let (device, free) = (self.device, self.device.free.get());
        let index = if free == 0 { SPARE } else { free.trailing_zeros() as u8 };
        device.has_failed.update(|has_failed| has_failed || free == 0);
        device.free.set(free & !(1 << index));
        device.run(Operation::Clear, [index; 3]);
        Slot { device, index }
    }

    fn decode(&self, out: &mut Self::Element, value: &Uint) {
        self.device.write(out.index, value);
        self.device.run(Operation::Multiply, [out.index, out.index, R2]);
    }

    fn encode(&self, a: &Self::Element) -> Uint {
        let plain = self.zero();
        self.device.run(Operation::Multiply, [plain.index, a.index, UNIT]);
        self.device.read(plain.index)
    }

    fn copy_if(&self, out: &mut Self::Element, a: &Self::Element, choice: Choice) {
        self.device.bus.write(MASK, choice.mask() as u32);
        self.device.run(Operation::Select, [out.index, a.index, out.index]);
    }

    fn add(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        self.device.run(Operation::Add, [out.index, a.index, b.index]);
    }

    fn sub(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        self.device.run(Operation::Subtract, [out.index, a.index, b.index]);
    }

    fn mul(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        self.device.run(Operation::Multiply, [out.index, a.index, b.index]);
    }

    /// a^(p - 2). The exponent is public.
    fn invert(&self, out: &mut Self::Element, a: &Self::Element) {
        // The bits of p - 2 are those of p, flipped from bit 1 up to the first set bit at or above
        // it.
        let is_set = |index| self.p.bit(index).is_true_vartime();
        let flipped = 1..=(1..self.bits()).find(|&index| is_set(index)).unwrap_or(0);
        self.decode(out, &Uint::ONE);
        for index in (0..self.bits()).rev() {
            self.device.run(Operation::Multiply, [out.index; 3]);
            if is_set(index) != flipped.contains(&index) {
                self.device.run(Operation::Multiply, [out.index, out.index, a.index]);
            }
        }
    }

    fn is_zero(&self, a: &Self::Element) -> Choice {
        let status = self.device.run(Operation::Select, [a.index; 3]);
        Choice::from_low_bit(Word::from(status / RESULT_IS_ZERO))
    }

    fn status(&self) -> Result<()> {
        if self.device.has_failed.get() { Err(Error::Backend) } else { Ok(()) }
    }
}

impl<B: Bus> PrimeField for Coprocessor<'_, B> {
    fn modulus(&self) -> Uint {
        self.p
    }
}
