//! The machine that output is for, and how numbers are laid out on it.

use num_bigint::BigUint;

use crate::algorithm::digits;
use crate::processor::{Intrinsics, Processor, VectorUnit, aarch64, arm, riscv32, thumb1, x86_64};

/// An instruction set that there are kernels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembly {
    /// x86-64 with BMI2 and ADX.
    X86_64,
    /// 64-bit Arm, little-endian.
    Aarch64,
    /// 32-bit Arm with UMAAL.
    Arm,
    /// Thumb-2 without UMAAL, whose other long multiplications take a fixed time: Cortex-M33.
    ArmWithoutUmaal,
    /// Thumb-2 whose long multiplications take variable time: Cortex-M3.
    ArmWithoutLongProducts,
    /// The 16-bit Thumb instructions: Cortex-M0, M0+ and M23.
    Thumb1,
    /// RV32 with the M extension.
    Riscv32,
}

/// What a microcontroller's build favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Unrolled kernels, and tables.
    Fast,
    /// Loops, and no tables.
    Small,
}

/// What the generator needs to know about the machine.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The width of the library's `Word`: 32 or 64.
    pub word_bits: usize,
    /// The byte order of a word in a table.
    pub big_endian: bool,
    /// Flash is scarce, so tables are small.
    pub bare_metal: bool,
    /// Curves over wider fields are left out.
    pub max_field_bits: usize,
    /// Speed or size.
    pub profile: Profile,
    /// The kernels to write beside the portable ones.
    pub assembly: Option<Assembly>,
}

impl Target {
    /// A target for each set of kernels, with every curve. The command and the tests use these.
    pub const EXAMPLES: [(&str, Self); 9] = [
        ("x86_64", Self::example(64, Profile::Fast, Some(Assembly::X86_64))),
        ("aarch64", Self::example(64, Profile::Fast, Some(Assembly::Aarch64))),
        ("arm", Self::example(32, Profile::Fast, Some(Assembly::Arm))),
        ("arm-small", Self::example(32, Profile::Small, Some(Assembly::Arm))),
        ("cortex-m33", Self::example(32, Profile::Fast, Some(Assembly::ArmWithoutUmaal))),
        ("cortex-m3", Self::example(32, Profile::Fast, Some(Assembly::ArmWithoutLongProducts))),
        ("cortex-m0", Self::example(32, Profile::Fast, Some(Assembly::Thumb1))),
        ("riscv32", Self::example(32, Profile::Fast, Some(Assembly::Riscv32))),
        ("portable-32", Self::example(32, Profile::Fast, None)),
    ];

    const fn example(word_bits: usize, profile: Profile, assembly: Option<Assembly>) -> Self {
        let bare_metal = word_bits == 32;
        Self { word_bits, big_endian: false, bare_metal, max_field_bits: 640, profile, assembly }
    }

    pub(crate) fn processor(&self) -> Option<&'static Processor> {
        self.assembly.map(|assembly| match assembly {
            Assembly::X86_64 => &x86_64::PROCESSOR,
            Assembly::Aarch64 => &aarch64::PROCESSOR,
            Assembly::Arm => &arm::WITH_UMAAL,
            Assembly::ArmWithoutUmaal => &arm::WITH_UMLAL,
            Assembly::ArmWithoutLongProducts => &arm::WITH_MUL,
            Assembly::Thumb1 => &thumb1::PROCESSOR,
            Assembly::Riscv32 => &riscv32::PROCESSOR,
        })
    }

    /// Whether there is a second set of kernels, for public data, with a quicker multiplication.
    pub fn has_vartime_kernels(&self) -> bool {
        self.assembly == Some(Assembly::ArmWithoutLongProducts) && self.profile == Profile::Fast
    }

    /// Whether there are kernels for vector lanes. They need a host's stack.
    pub fn has_lanes(&self) -> bool {
        !self.vector_units().is_empty()
    }

    /// From the fastest to the slowest.
    pub(crate) fn vector_units(&self) -> &'static [VectorUnit] {
        match self.assembly.filter(|_| !self.bare_metal) {
            Some(Assembly::X86_64) => &x86_64::lanes::UNITS,
            Some(Assembly::Aarch64) => &aarch64::lanes::UNITS,
            _ => &[],
        }
    }

    /// The unit that can run one formula across its lanes more quickly than the scalar kernels.
    pub(crate) fn packed_unit(&self) -> Option<&'static VectorUnit> {
        let is_x86_64 = self.assembly == Some(Assembly::X86_64);
        (is_x86_64 && self.has_lanes()).then_some(&x86_64::lanes::PACKED)
    }

    pub(crate) fn intrinsics(&self) -> Option<&'static Intrinsics> {
        self.processor()?.intrinsics.as_ref()
    }

    pub(crate) fn holds(&self, modulus: &BigUint) -> bool {
        modulus.bits() as usize <= self.max_field_bits
    }

    pub(crate) fn words_for(&self, value: &BigUint) -> usize {
        (value.bits() as usize).div_ceil(self.word_bits)
    }

    fn words(&self, value: &BigUint, count: usize) -> Vec<u64> {
        let mut words = digits(value, self.word_bits);
        assert!(words.len() <= count);
        words.resize(count, 0);
        words
    }

    /// The source of a `[Word; count]`.
    pub(crate) fn array(&self, value: &BigUint, count: usize) -> String {
        let words: Vec<_> = self.words(value, count).iter().map(|w| format!("{w:#x}")).collect();
        format!("[{}]", words.join(", "))
    }

    /// The source of a `Uint`.
    pub(crate) fn uint(&self, value: &BigUint) -> String {
        format!("Uint::from_words(&{})", self.array(value, self.words_for(value)))
    }

    /// The memory image of a `[Word; count]`.
    pub(crate) fn image(&self, value: &BigUint, count: usize) -> Vec<u8> {
        let size = self.word_bits / 8;
        let mut bytes = value.to_bytes_le();
        bytes.resize(count * size, 0);
        if self.big_endian {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        bytes
    }
}
