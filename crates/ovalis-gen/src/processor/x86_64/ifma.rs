//! Montgomery multiplication in limbs of 52 bits on AVX-512 IFMA, laid out as the library's
//! `arch::ifma` says.
//!
//! Each *step* adds a times one limb of b, and the multiple of m that clears the lowest limb, and
//! drops that limb. A lane gains less than 2^54 a step, so its carries wait until the end.
//!
//! These routines are written as text with fixed registers, and not in the intermediate form.
//! Only the four arguments take part in a branch or an address, and no data ever enters them.
//! The prover checks that.

use super::LANDING_PAD;

/// Appends lines of assembly, each a format string.
macro_rules! emit {
    ($text:expr, $($line:literal),+) => {{ $($text.lines.push(format!($line));)+ }};
}

/// The numbers of vectors that RSA-2048, 3072 and 4096 fill, whether as n or as p and q.
const SIZES: [usize; 3] = [5, 8, 10];
const LANES: usize = 8;
/// The lanes whose last carries one addition in a general register can run, in vectors.
const CARRY_GROUP: usize = 5;

/// a, which the result replaces; m and then -1/m; the next limb of b; the end of b.
const A: &str = "rdi";
const MODULI: &str = "rsi";
const B: &str = "rdx";
const END: &str = "rcx";

const FACTOR: &str = "zmm20";
const QUOTIENT: &str = "zmm21";
/// The sum's lowest limb in every lane. It is found apart, since the next quotient waits for it.
const LOWEST: &str = "zmm22";
const INVERSE: &str = "zmm23";
/// -a/m modulo 2^52, so that the quotient need not wait for the step's product.
const A_INVERSE: &str = "zmm24";
const MASK: &str = "zmm25";
const ONE: &str = "zmm26";
const ZERO: &str = "zmm27";
const HIGH: &str = "zmm28";
const SPARE: &str = "zmm29";
/// Selects the lanes of the lowest limb.
const FIRST_LANES: &str = "{{k1}}";

fn sum(vector: usize) -> String {
    format!("zmm{vector}")
}

fn operand(vector: usize) -> String {
    format!("zmm{}", 10 + vector)
}

fn at(pointer: &str, vector: usize) -> String {
    format!("zmmword ptr [{pointer} + {}]", 8 * LANES * vector)
}

struct Routine {
    vectors: usize,
    ways: usize,
    lines: Vec<String>,
}

impl Routine {
    fn new(vectors: usize, ways: usize) -> Self {
        let mut this = Self { vectors, ways, lines: Vec::new() };
        let (inverses, first_lanes) = (at(MODULI, vectors), (1 << ways) - 1);
        emit!(this, "mov eax, {first_lanes}", "kmovb k1, eax", "vmovdqa64 {INVERSE}, {inverses}");
        emit!(this, "mov rax, 0xfffffffffffff", "vpbroadcastq {MASK}, rax");
        emit!(this, "vpsrlq {ONE}, {MASK}, 51");
        for vector in 0..vectors {
            let (register, place) = (operand(vector), at(A, vector));
            emit!(this, "vmovdqa64 {register}, {place}");
            this.clear(&sum(vector));
        }
        [ZERO, LOWEST, A_INVERSE].into_iter().for_each(|register| this.clear(register));
        this.broadcast(SPARE, A);
        emit!(this, "vpmadd52luq {A_INVERSE}, {SPARE}, {INVERSE}");
        this
    }

    fn clear(&mut self, register: &str) {
        let low = register.replace("zmm", "xmm");
        emit!(self, "vpxord {low}, {low}, {low}");
    }

    fn broadcast(&mut self, register: &str, pointer: &str) {
        match self.ways {
            1 => emit!(self, "vpbroadcastq {register}, qword ptr [{pointer}]"),
            _ => emit!(self, "vbroadcasti64x2 {register}, xmmword ptr [{pointer}]"),
        }
    }

    /// One step, in which a counts only from the vector `first` on. It ends by comparing B and END.
    fn step(&mut self, first: usize) {
        let Self { vectors, ways, .. } = *self;
        self.broadcast(FACTOR, B);
        self.clear(QUOTIENT);
        if first == 0 {
            emit!(self, "vpmadd52luq {QUOTIENT}, {A_INVERSE}, {FACTOR}");
        }
        emit!(self, "vpmadd52luq {QUOTIENT}, {LOWEST}, {INVERSE}");
        for (sum, a) in (first..vectors).map(|vector| (sum(vector), operand(vector))) {
            emit!(self, "vpmadd52luq {sum}, {a}, {FACTOR}");
        }
        emit!(self, "// Clearing the lowest limb rounds it up to a multiple of 2^52.");
        emit!(self, "vpaddq xmm29, xmm0, xmm25", "vpsrlq xmm29 {FIRST_LANES} {{{{z}}}}, xmm29, 52");

        emit!(self, "// Low halves go in before the shift, and high halves after it.");
        self.add_low_of_m(0);
        for vector in 0..vectors {
            let (this, a, m) = (sum(vector), operand(vector), at(MODULI, vector));
            self.clear(HIGH);
            if vector >= first {
                emit!(self, "vpmadd52huq {HIGH}, {a}, {FACTOR}");
            }
            if vector == 0 {
                emit!(self, "vpaddq {HIGH}, {HIGH}, {SPARE}");
            }
            emit!(self, "vpmadd52huq {HIGH}, {QUOTIENT}, {m}");
            if vector == 0 {
                self.find_lowest();
            }
            let mut above = ZERO.to_owned();
            if vector + 1 < vectors {
                self.add_low_of_m(vector + 1);
                above = sum(vector + 1);
            }
            emit!(self, "valignq {this}, {above}, {this}, {ways}", "vpaddq {this}, {this}, {HIGH}");
        }
        let limb_bytes = 8 * ways;
        emit!(self, "add {B}, {limb_bytes}", "cmp {B}, {END}");
    }

    fn add_low_of_m(&mut self, vector: usize) {
        let (sum, m) = (sum(vector), at(MODULI, vector));
        emit!(self, "vpmadd52luq {sum}, {QUOTIENT}, {m}");
    }

    /// The second limb of the sum, plus the first of the high halves.
    fn find_lowest(&mut self) {
        if self.ways == 1 {
            emit!(self, "vpermq {LOWEST}, {ONE}, zmm0", "vpermq {SPARE}, {ZERO}, {HIGH}");
        } else {
            emit!(self, "vshufi64x2 {LOWEST}, zmm0, zmm0, 0x55");
            emit!(self, "vshufi64x2 {SPARE}, {HIGH}, {HIGH}, 0");
        }
        emit!(self, "vpaddq {LOWEST}, {LOWEST}, {SPARE}");
    }

    fn mul(&mut self) {
        emit!(self, "2:");
        self.step(0);
        emit!(self, "jne 2b");
    }

    /// With a cut into vectors, a^2 is the sum of A(v) (A(v) + 2 (all of a above A(v))). So the
    /// steps of each vector leave out those below it. 2a must fit the limbs.
    fn square(&mut self) {
        let up = LANES - self.ways;
        for (a, below) in (1..self.vectors).rev().map(|v| (operand(v), operand(v - 1))) {
            emit!(self, "valignq {SPARE}, {a}, {below}, {up}", "vpsrlq {SPARE}, {SPARE}, 51");
            emit!(self, "vpaddq {a}, {a}, {a}", "vpternlogq {a}, {MASK}, {SPARE}, 0xea");
        }
        for vector in 0..self.vectors {
            let (single, place, next) = (operand(vector), at(A, vector), operand(vector + 1));
            emit!(self, "vmovdqa64 {single}, {place}");
            if vector + 1 < self.vectors {
                emit!(self, "// The bit that doubling carried out of this vector is not wanted.");
                emit!(self, "vpandnq {next} {FIRST_LANES}, {ONE}, {next}");
            }
            emit!(self, "2:");
            self.step(vector);
            emit!(self, "je 3f", "test {B}, 63", "jne 2b");
        }
        emit!(self, "3:");
    }

    /// Brings every lane below 2^52, and stores the result.
    fn carry(&mut self) {
        let Self { vectors, ways, .. } = *self;
        emit!(self, "// After one round, a lane owes the next at most 1.");
        for vector in 0..vectors {
            let (sum, high, up) = (sum(vector), operand(vector), LANES - ways);
            let below = vector.checked_sub(1).map_or(ZERO.to_owned(), operand);
            emit!(self, "vpsrlq {high}, {sum}, 52", "valignq {SPARE}, {high}, {below}, {up}");
            emit!(self, "vpandq {sum}, {sum}, {MASK}", "vpaddq {sum}, {sum}, {SPARE}");
        }
        emit!(self, "xor r8d, r8d");
        for start in (0..vectors).step_by(CARRY_GROUP) {
            let group = start..vectors.min(start + CARRY_GROUP);
            emit!(self, "// A bit per lane: r8 if it is owed a carry, r9 if it passes one on.");
            emit!(self, "xor r9d, r9d");
            for (sum, place) in group.clone().map(|v| (sum(v), LANES * (v - start))) {
                for (test, bits, shift) in [("nle", "r8", place + ways), ("eq", "r9", place)] {
                    emit!(self, "vpcmp{test}uq k2, {sum}, {MASK}", "kmovb eax, k2");
                    emit!(self, "shl rax, {shift}", "or {bits}, rax");
                }
            }
            self.ripple();
            for (sum, place) in group.map(|vector| (sum(vector), at(A, vector))) {
                emit!(self, "kmovb k2, r8d", "shr r8, {LANES}");
                emit!(self, "vpsubq {sum} {{{{k2}}}}, {sum}, {MASK}");
                emit!(self, "vpandq {sum}, {sum}, {MASK}", "vmovdqa64 {place}, {sum}");
            }
        }
    }

    /// r8 = (r8 + r9) ^ r9 marks every lane that gets a carry. With two numbers, the carries of
    /// each pass over the lanes of the other.
    fn ripple(&mut self) {
        if self.ways == 1 {
            return emit!(self, "add r8, r9", "xor r8, r9");
        }
        emit!(self, "mov r10, r8");
        for (bits, others) in [("r8", u64::MAX / 3 * 2), ("r10", u64::MAX / 3)] {
            emit!(self, "mov rax, {others:#x}", "andn {bits}, rax, {bits}", "mov r11, r9");
            emit!(self, "or r11, rax", "add {bits}, r11", "xor {bits}, r11");
            emit!(self, "andn {bits}, rax, {bits}");
        }
        emit!(self, "or r8, r10");
    }

    fn finish(mut self, name: &str) -> String {
        self.carry();
        format!(
            "#[unsafe(naked)]\nunsafe extern \"sysv64\" fn {name}\
             (_: *mut Word, _: *const Word, _: *const Word, _: *const Word) {{\n    \
             core::arch::naked_asm!(\"\n        {LANDING_PAD}\n        {}\n        \
             vzeroupper\n        ret\n    \")\n}}\n\n",
            self.lines.join("\n        ")
        )
    }
}

/// The source of the routines, and of `IFMA`, which lists (vectors, ways, mul, square).
pub fn kernels() -> String {
    let (mut source, mut list) = (String::new(), String::new());
    for (vectors, ways) in SIZES.into_iter().flat_map(|vectors| [(vectors, 1), (vectors, 2)]) {
        let name = format!("ifma_{vectors}_{ways}");
        let [mut mul, mut square] = [(); 2].map(|()| Routine::new(vectors, ways));
        mul.mul();
        square.square();
        source += &(mul.finish(&format!("{name}_mul")) + &square.finish(&format!("{name}_square")));
        list += &format!("    ({vectors}, {ways}, {name}_mul, {name}_square),\n");
    }
    format!("{source}pub(super) static IFMA: &[super::ifma::Routines] = &[\n{list}];\n")
}
