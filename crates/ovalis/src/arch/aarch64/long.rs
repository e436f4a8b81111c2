//! The functions of `generic::long`, for lengths that are multiples of eight words.
//!
//! All three are made of *strips*. A strip multiplies a *block* of eight words by a long number, with
//! one *row* for each word of that, and adds the result to a sum in memory. The block stays in
//! registers, and so does the *window*: the eight words of the sum that the next row will change.
//! Only the carry chains are assembly, since the compiler takes each carry out of its flag.
//!
//! The primes of RSA-2048 have two blocks. That length is compiled on its own, since the loops' own
//! work counts most there.

use core::arch::asm;

use crate::arch::cpu::Capability::Integers;
use crate::arch::generic::long as portable;
use crate::arch::{WORD_BITS, Word, mask_from_bit, mul_add};

pub const BLOCK: usize = 8;

type Block = [Word; BLOCK];

/// Whether the kernel in use and the lengths suit the functions here.
#[inline(always)]
fn fits(wide: &[Word], a: &[Word], b: &[Word]) -> bool {
    let len = a.len();
    let fits = len > 0 && len.is_multiple_of(BLOCK) && b.len() == len && wide.len() == 2 * len;
    fits && Integers.is_in_use()
}

#[inline(never)]
pub fn product(wide: &mut [Word], a: &[Word], b: &[Word]) {
    if !fits(wide, a, b) {
        return portable::product(wide, a, b);
    }
    let (wide, a, b) = (wide.as_chunks_mut().0, a.as_chunks().0, b.as_chunks().0);
    wide[..a.len()].fill([0; BLOCK]);
    for (index, block) in b.iter().enumerate() {
        wide[index + a.len()] = strip([0; BLOCK], *block, &mut wide[index..], a);
    }
}

#[inline(never)]
pub fn square(wide: &mut [Word], a: &[Word]) {
    if !fits(wide, a, a) {
        return portable::square(wide, a);
    }
    match (wide.as_chunks_mut().0, a.as_chunks().0) {
        (wide, a @ [_, _]) => square_blocks(&mut wide[..4], a),
        (wide, a) => square_blocks(wide, a),
    }
}

/// The products a\[i\] * a\[j\] with j < i, doubled, plus the squares of the words.
#[inline(always)]
fn square_blocks(wide: &mut [Block], a: &[Block]) {
    wide[..a.len()].fill([0; BLOCK]);
    for (index, &block) in a.iter().enumerate() {
        // A block times itself gives a triangle of short rows.
        let (mut window, sum) = ([0; BLOCK], &mut wide[2 * index]);
        macro_rules! rows {
            ($($width:literal)*) => {
                $(sum[$width] = row::<$width>(&mut window, &block, block[$width], sum[$width]);)*
            };
        }
        rows!(1 2 3 4 5 6 7);
        wide[index + a.len()] = strip(window, block, &mut wide[2 * index + 1..], &a[index + 1..]);
    }

    let (mut below, mut carry) = (0, 0);
    for (sum, words) in wide.iter_mut().zip(a.as_flattened().as_chunks::<{ BLOCK / 2 }>().0) {
        let doubled =
            sum.map(|word| word << 1 | core::mem::replace(&mut below, word) >> (WORD_BITS - 1));
        let squares = words.map(|word| <[Word; 2]>::from(mul_add(word, word, 0, 0)));
        *sum = add(doubled, core::array::from_fn(|i| squares[i / 2][i % 2]), &mut carry);
    }
}

#[inline(never)]
pub fn reduce(out: &mut [Word], wide: &mut [Word], m: &[Word], inverse: Word) {
    if !fits(wide, m, out) {
        return portable::reduce(out, wide, m, inverse);
    }
    match (out.as_chunks_mut().0, wide.as_chunks_mut().0, m.as_chunks().0) {
        (out, wide, m @ [_, _]) => reduce_blocks(&mut out[..2], &mut wide[..4], m, inverse),
        (out, wide, m) => reduce_blocks(out, wide, m, inverse),
    }
}

#[inline(always)]
fn reduce_blocks(out: &mut [Block], wide: &mut [Block], m: &[Block], inverse: Word) {
    let mut carry = 0;
    for index in 0..m.len() {
        // Rows on the first block of m find eight quotients. Each clears the window's lowest word.
        let (mut window, first, mut quotients): (Block, _, _) = (wide[index], m[0], [0; BLOCK]);
        for quotient in &mut quotients {
            *quotient = window[0].wrapping_mul(inverse);
            row::<BLOCK>(&mut window, &first, *quotient, 0);
        }
        // The quotients are then the block, and the rest of m gives the rows.
        let window = strip(window, quotients, &mut wide[index + 1..], &m[1..]);
        wide[index + m.len()] = add(window, wide[index + m.len()], &mut carry);
    }

    // With its carry the high half is below R + m. Then m is taken off, as !m + 1.
    let (mask, mut carry) = (mask_from_bit(carry), 1);
    for ((out, high), m) in out.iter_mut().zip(&wide[m.len()..]).zip(m) {
        *out = add(*high, m.map(|word| !(word & mask)), &mut carry);
    }
}

/// Adds the window, and the block times the number, to as much of the sum as the number is long.
/// Returns the eight words above that.
#[inline(always)]
fn strip(mut window: Block, block: Block, sum: &mut [Block], number: &[Block]) -> Block {
    for (sum, factors) in sum.iter_mut().zip(number) {
        for (word, &factor) in sum.iter_mut().zip(factors) {
            *word = row::<BLOCK>(&mut window, &block, factor, *word);
        }
    }
    window
}

/// Adds `word`, and the factor times the block, to the window. Returns the lowest word, and moves
/// the others down. Only `WIDTH` words of the block and of the window take part. Nothing is carried
/// out, since (B^w - 1) + (B - 1)(B^w - 1) + (B - 1) < B^(w + 1).
#[inline(always)]
fn row<const WIDTH: usize>(
    window: &mut Block,
    block: &Block,
    factor: Word,
    mut word: Word,
) -> Word {
    // One chain adds the low words of the products, and the next the high words. Each product is
    // started a step before it is needed, for the cores that run in order.
    macro_rules! chains {
        ($($index:literal: $w:literal $above:literal $b_above:literal $this:literal $next:literal,)*) => {
            concat!(
                "mul {even}, {b0}, {factor}\n",
                $(
                    ".if {width} > ", $index, " + 1\n",
                    "mul ", $next, ", ", $b_above, ", {factor}\n",
                    ".endif\n",
                    ".if ", $index, " == 0\n",
                    "adds ", $w, ", ", $w, ", ", $this, "\n",
                    ".elseif {width} > ", $index, "\n",
                    "adcs ", $w, ", ", $w, ", ", $this, "\n",
                    ".endif\n",
                )*
                "umulh {even}, {b0}, {factor}\n",
                "adc {top}, xzr, xzr\n",
                "adds {word}, {word}, {w0}\n",
                $(
                    ".if {width} > ", $index, " + 1\n",
                    "umulh ", $next, ", ", $b_above, ", {factor}\n",
                    "adcs ", $w, ", ", $above, ", ", $this, "\n",
                    ".elseif {width} > ", $index, "\n",
                    "adc ", $w, ", {top}, ", $this, "\n",
                    ".endif\n",
                )*
            )
        };
    }
    // SAFETY: it touches only registers, with instructions that every 64-bit Arm processor has.
    unsafe {
        asm!(
            chains! {
                0: "{w0}" "{w1}" "{b1}" "{even}" "{odd}",
                1: "{w1}" "{w2}" "{b2}" "{odd}" "{even}",
                2: "{w2}" "{w3}" "{b3}" "{even}" "{odd}",
                3: "{w3}" "{w4}" "{b4}" "{odd}" "{even}",
                4: "{w4}" "{w5}" "{b5}" "{even}" "{odd}",
                5: "{w5}" "{w6}" "{b6}" "{odd}" "{even}",
                6: "{w6}" "{w7}" "{b7}" "{even}" "{odd}",
                7: "{w7}" "xzr" "xzr" "{odd}" "{even}",
            },
            w0 = inout(reg) window[0], w1 = inout(reg) window[1],
            w2 = inout(reg) window[2], w3 = inout(reg) window[3],
            w4 = inout(reg) window[4], w5 = inout(reg) window[5],
            w6 = inout(reg) window[6], w7 = inout(reg) window[7],
            b0 = in(reg) block[0], b1 = in(reg) block[1], b2 = in(reg) block[2],
            b3 = in(reg) block[3], b4 = in(reg) block[4], b5 = in(reg) block[5],
            b6 = in(reg) block[6], b7 = in(reg) block[7],
            factor = in(reg) factor,
            word = inout(reg) word,
            even = out(reg) _, odd = out(reg) _, top = out(reg) _,
            width = const WIDTH,
            options(pure, nomem, nostack),
        );
    }
    word
}

/// a + b + carry. The carry is 0 or 1, and is replaced by the one that comes out.
#[inline(always)]
fn add(mut a: Block, b: Block, carry: &mut Word) -> Block {
    // SAFETY: as in `row`.
    unsafe {
        asm!(
            "cmp {16}, #1",
            "adcs {0}, {0}, {8}",
            "adcs {1}, {1}, {9}",
            "adcs {2}, {2}, {10}",
            "adcs {3}, {3}, {11}",
            "adcs {4}, {4}, {12}",
            "adcs {5}, {5}, {13}",
            "adcs {6}, {6}, {14}",
            "adcs {7}, {7}, {15}",
            "cset {16}, hs",
            inout(reg) a[0], inout(reg) a[1], inout(reg) a[2], inout(reg) a[3],
            inout(reg) a[4], inout(reg) a[5], inout(reg) a[6], inout(reg) a[7],
            in(reg) b[0], in(reg) b[1], in(reg) b[2], in(reg) b[3],
            in(reg) b[4], in(reg) b[5], in(reg) b[6], in(reg) b[7],
            inout(reg) *carry,
            options(pure, nomem, nostack),
        );
    }
    a
}
