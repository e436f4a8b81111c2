//! Runs the STM32F4 example against a model of the registers that it uses (RM0090), since QEMU's
//! board has no random generator.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use ovalis::rand_core::Rng;
use ovalis::{PublicKey, SecretKey, catalog::P256};
use ovalis_testkit::SeededRng;

use crate::image::Image;
use crate::model::unicorn::{Core, Observer};
use crate::model::{Machine, Processor};

const RCC_CR: u32 = 0x4002_3800;
const RCC_AHB2ENR: u32 = 0x4002_3834;
const GPIOD_BSRR: u32 = 0x4002_0c18;
const RNG_CR: u32 = 0x5006_0800;
const RNG_SR: u32 = 0x5006_0804;
const RNG_DR: u32 = 0x5006_0808;
const SLOT: u32 = 0x0802_0000;

const GREEN: Option<u32> = Some(1 << 12);
const RED: Option<u32> = Some(1 << 14);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Generator {
    Sound(u64),
    NeverReady,
    SeedError,
    Stuck,
    /// No two words in a row are equal, but only the byte at this bit counts. The rest are zero.
    Biased(u32),
    /// Sound, but for the bits of the mask, which keep their value.
    StuckBits {
        mask: u32,
        value: u32,
    },
}

struct Chip {
    generator: Generator,
    rng: SeededRng,
    written: BTreeMap<u32, u32>,
    /// Since the last word was taken. A new one is ready on the third.
    polls: u32,
    words: u32,
    instructions: u32,
}

impl Chip {
    fn is_set(&self, register: u32, bit: u32) -> bool {
        self.written.get(&register).is_some_and(|value| value >> bit & 1 == 1)
    }

    fn is_ready(&self) -> bool {
        let runs = self.is_set(RCC_CR, 24) && self.is_set(RCC_AHB2ENR, 6) && self.is_set(RNG_CR, 2);
        runs && self.polls >= 3 && self.generator != Generator::NeverReady
    }

    fn read(&mut self, register: u32) -> Option<u32> {
        Some(match register {
            RCC_CR => u32::from(self.is_set(RCC_CR, 24)) * (0b11 << 24),
            RNG_SR => {
                self.polls += 1;
                let has_failed = self.generator == Generator::SeedError && self.words > 20;
                u32::from(self.is_ready()) | (u32::from(has_failed) * 0b100_0100)
            }
            RNG_DR if !self.is_ready() => 0,
            RNG_DR => {
                (self.polls, self.words) = (0, self.words + 1);
                match self.generator {
                    Generator::Stuck => 0x1234_5678,
                    Generator::Biased(shift) => (self.words % 255 + 1) << shift,
                    Generator::StuckBits { mask, value } => self.rng.next_u32() & !mask | value,
                    _ => self.rng.next_u32(),
                }
            }
            _ => return None,
        })
    }
}

impl Observer for Chip {
    const SEES_MEMORY: bool = true;

    fn instruction(&mut self, core: &Core, _: u32) {
        self.instructions += 1;
        if self.written.contains_key(&GPIOD_BSRR) || self.instructions > 50_000_000 {
            core.stop();
        }
    }

    fn access(&mut self, core: &Core, address: u32, written: Option<u32>) {
        if let Some(value) = written.filter(|_| address >= 0x4000_0000) {
            self.written.insert(address, value);
        } else if let Some(value) = self.read(address) {
            core.write(address, &value.to_le_bytes()).expect("the register is mapped");
        }
    }
}

/// The LED that it lights, and the device's key.
fn run(image: &Image, generator: Generator, slot: &[u8]) -> Result<(Option<u32>, [u8; 65])> {
    let rng = SeededRng(if let Generator::Sound(seed) = generator { seed } else { 0 });
    let (written, polls, words, instructions) = Default::default();
    let mut machine = Machine::new(
        image,
        Processor::CortexM4,
        Chip { generator, rng, written, polls, words, instructions },
    )?;
    for page in [0x4002_0000, 0x4002_3000, 0x5006_0000, 0xe000_e000] {
        machine.core().map(page, 4096)?;
    }
    machine.core().write(SLOT, slot)?;
    machine.run(image.address_of("Reset")?, image.address_of("_stack_start")?)?;
    let mut key = [0; 65];
    machine.core().read(image.address_of("DEVICE_KEY")?, &mut key)?;
    Ok((machine.observer().written.get(&GPIOD_BSRR).copied(), key))
}

pub fn check(image: &Image) -> Result<()> {
    let update = SeededRng(1).bytes(1000);
    let signature = SecretKey::from_bytes(&P256, &[1])?.sign(&update)?.to_raw();
    let slot = [&1000u32.to_le_bytes(), &*signature, &update].concat();

    let [first, second] =
        [run(image, Generator::Sound(1), &slot)?, run(image, Generator::Sound(2), &slot)?];
    ensure!([first.0, second.0] == [GREEN; 2], "it refused a good update");
    ensure!(first.1 != second.1, "its key does not depend on the generator");
    PublicKey::from_sec1(&P256, &first.1)?;

    let changed = [&slot[..slot.len() - 1], &[!slot[slot.len() - 1]]].concat();
    for (what, slot) in [("a changed update", &changed[..]), ("erased flash", &[0xff; 128])] {
        ensure!(run(image, Generator::Sound(1), slot)?.0 == RED, "it took {what}");
    }
    let mut faults = vec![Generator::NeverReady, Generator::SeedError, Generator::Stuck];
    faults.extend([0, 24].map(Generator::Biased));
    for mask in (0..32).map(|bit| 1 << bit).chain((0..4).map(|byte| 0xff << (8 * byte))) {
        faults.extend([0, mask].map(|value| Generator::StuckBits { mask, value }));
    }
    for &fault in &faults {
        ensure!(
            run(image, fault, &slot)? == (RED, [0; 65]),
            "it missed a generator fault: {fault:?}"
        );
    }
    println!(
        "the example takes a good update, and refuses two bad ones and {} bad generators",
        faults.len()
    );
    Ok(())
}
