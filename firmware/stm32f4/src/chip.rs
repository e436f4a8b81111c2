//! The random generator and two LEDs. Registers are named as in ST's reference manual RM0090.

use ovalis::Error;
use ovalis::rand_core::{TryRng, utils};

#[derive(Clone, Copy)]
struct Register(usize);

const RCC_CR: Register = Register(0x4002_3800);
const RCC_AHB1ENR: Register = Register(0x4002_3830);
const RCC_AHB2ENR: Register = Register(0x4002_3834);
const GPIOD_MODER: Register = Register(0x4002_0c00);
const GPIOD_BSRR: Register = Register(0x4002_0c18);
const RNG_CR: Register = Register(0x5006_0800);
const RNG_SR: Register = Register(0x5006_0804);
const RNG_DR: Register = Register(0x5006_0808);

const PLLON: u32 = 1 << 24;
const PLLRDY: u32 = 1 << 25;
const GPIODEN: u32 = 1 << 3;
const RNG_CLOCK_EN: u32 = 1 << 6;
const RNGEN: u32 = 1 << 2;
const DRDY: u32 = 1;
/// CECS, SECS, CEIS and SEIS: a slow clock or a bad seed, now or earlier.
const RNG_ERRORS: u32 = 0b110_0110;

impl Register {
    fn read(self) -> u32 {
        // SAFETY: it is one of the constants above.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn write(self, value: u32) {
        // SAFETY: as in `read`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }

    /// Reading back gives a newly enabled clock the cycles that it needs.
    fn set(self, bits: u32) {
        self.write(self.read() | bits);
        self.read();
    }

    /// The first value that has one of these bits set.
    fn wait_for(self, bits: u32) -> Result<u32, Error> {
        (0..100_000).map(|_| self.read()).find(|value| value & bits != 0).ok_or(Error::Randomness)
    }
}

/// The LEDs of an STM32F4DISCOVERY board, by their pins on port D.
pub enum Led {
    Green = 12,
    Red = 14,
}

pub fn light(led: Led) {
    let pin = led as u32;
    RCC_AHB1ENR.set(GPIODEN);
    GPIOD_MODER.set(1 << (2 * pin));
    GPIOD_BSRR.write(1 << pin);
}

/// Every bit must change within each stretch of this many words. The DRBG's start-up test draws two
/// stretches. With half a bit of entropy in each bit, one in 2^59 raises a false alarm.
const STRETCH: u32 = 128;

/// The chip's generator, as a noise source. No word may equal the one before it, and no bit may
/// stick. The DRBG cannot test for that, since other sources have constant bits and are sound.
pub struct Noise {
    last: u32,
    /// The words so far in this stretch, and the bits that have changed.
    count: u32,
    changed: u32,
}

impl Noise {
    /// After a reset the PLL is set to make the generator's 48 MHz from the internal oscillator.
    pub fn start() -> Result<Self, Error> {
        RCC_CR.set(PLLON);
        RCC_CR.wait_for(PLLRDY)?;
        RCC_AHB2ENR.set(RNG_CLOCK_EN);
        RNG_CR.set(RNGEN);
        Ok(Self { last: Self::word()?, count: 0, changed: 0 })
    }

    fn word() -> Result<u32, Error> {
        match RNG_SR.wait_for(DRDY | RNG_ERRORS)? & RNG_ERRORS {
            0 => Ok(RNG_DR.read()),
            _ => Err(Error::Randomness),
        }
    }
}

impl TryRng for Noise {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        let word = Self::word()?;
        let difference = core::mem::replace(&mut self.last, word) ^ word;
        (self.count, self.changed) = ((self.count + 1) % STRETCH, self.changed | difference);
        let has_stuck_bit = self.count == 0 && core::mem::take(&mut self.changed) != u32::MAX;
        (difference != 0 && !has_stuck_bit).then_some(word).ok_or(Error::Randomness)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Error> {
        for chunk in out.chunks_mut(4) {
            let bytes = self.try_next_u32()?.to_le_bytes();
            chunk.iter_mut().zip(bytes).for_each(|(out, byte)| *out = byte);
        }
        Ok(())
    }
}
