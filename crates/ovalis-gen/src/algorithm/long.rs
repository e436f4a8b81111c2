//! Products and Montgomery reduction for numbers of any multiple of eight words, as RSA needs, on a
//! processor with two carry chains. Branches and addresses depend on the length alone.
//!
//! All three routines are made of *strips*. A strip multiplies a *block* of eight words by a long
//! number, with one *row* for each word of that, and adds the result to a sum in memory. The eight
//! words of the sum that the next row will change stay in a *window* of registers.

use crate::ir::{Address, Code, Flag, Link, Op, Value, ZERO};
use crate::processor::Features;

const BLOCK: usize = 8;

/// The arguments that every routine starts with.
const SUM: usize = 0;
const NUMBER: usize = 1;
const BLOCKS: usize = 2;

/// The held variables of a strip.
struct Strip {
    /// Least significant first. It turns by one register with each row, and so is back after eight.
    window: [Value; BLOCK],
    /// Point to the sum's word under the window, to the next row's factor, and to the block.
    sum: Value,
    rows: Value,
    block: Value,
    /// The end of the long number.
    end: Value,
}

impl Strip {
    /// Adds the factor times the block's low `width` words to the window, and the word at `place`
    /// too. The window's lowest word is then final, and goes to `place`. Nothing is carried out,
    /// since (B^w - 1) + (B - 1)(B^w - 1) + (B - 1) < B^(w + 1).
    fn row(&mut self, code: &mut Code, factor: Value, width: usize, place: Option<Address>) {
        let [lows, highs] = [Flag::Carry, Flag::SecondCarry].map(Op::AddOnChain);
        let (lowest, top) = (self.window[0], self.window[width % BLOCK]);
        let zero = code.word(Op::StartChains, &[]);
        place.inspect(|place| code.update(lowest, highs, &[place.word(0)]));
        for index in 0..width {
            let [low, high] = code.wide(Op::MulWide, &[factor, self.block.pointee().word(index)]);
            let is_last = index + 1 == width;
            if is_last {
                code.assign(top, high);
            }
            code.update(self.window[index], lows, &[low]);
            if is_last {
                [highs, lows].into_iter().for_each(|chain| code.update(top, chain, &[zero]));
            } else {
                code.update(self.window[index + 1], highs, &[high]);
            }
            place.filter(|_| index == 0).inspect(|&place| code.store(place, &[lowest]));
        }
        self.window.rotate_left(1);
    }

    fn row_from_memory(&mut self, code: &mut Code, index: usize, width: usize) {
        let factor = code.factor(self.rows.pointee().word(index));
        self.row(code, factor, width, Some(self.sum.pointee().skip(index)));
    }

    /// Whole rows to the end of the long number. There may be none.
    fn remaining_rows(&mut self, code: &mut Code) {
        code.unless_equal(self.rows, self.end, |code| {
            code.repeat(|code| {
                (0..BLOCK).for_each(|index| self.row_from_memory(code, index, BLOCK));
                advance(code, &[self.rows, self.sum]);
                code.run(Op::Compare(false), &[self.rows, self.end]);
            });
        });
    }
}

/// Moves pointers on by a block, and keeps the flags.
fn advance(code: &mut Code, pointers: &[Value]) {
    pointers.iter().for_each(|&pointer| code.advance(pointer, BLOCK as isize));
}

/// Runs `body` once for each block of the number. It is given the sum, which starts `stride` blocks
/// further on each time, and the end of the number. Returns where the sum would start next.
fn strips(code: &mut Code, stride: usize, mut body: impl FnMut(&mut Code, Value, Value)) -> Value {
    let block_bytes = Value::Constant((BLOCK * code.features.word_bits / 8) as u64);
    let bytes = code.word(Op::MulLow, &[code.argument(BLOCKS), block_bytes]);
    let end = code.word(Op::Add(Link::NONE), &[bytes, code.argument(NUMBER)]);
    let start = code.reserve(1);
    code.store(start, &[code.argument(SUM)]);
    code.repeat_times(code.argument(BLOCKS), |code| {
        let sum = code.hold(start.word(0));
        let next = code.word(Op::Copy, &[Value::Address(sum.pointee().skip(stride * BLOCK))]);
        code.store(start, &[next]);
        body(code, sum, end);
    });
    start.word(0)
}

/// Runs `body` once for each block of the number, with the count in a register.
fn for_each_block(code: &mut Code, body: impl FnOnce(&mut Code)) {
    let count = code.hold(code.argument(BLOCKS));
    code.repeat(|code| {
        body(code);
        code.update(count, Op::Decrement, &[]);
    });
}

fn held_zero(code: &mut Code) -> Value {
    let zero = code.zero();
    code.hold(zero)
}

fn clear_low_half(code: &mut Code) {
    let (place, zero) = (code.hold(code.argument(SUM)), held_zero(code));
    for_each_block(code, |code| {
        code.store(place.pointee(), &[zero; BLOCK]);
        advance(code, &[place]);
    });
}

/// (wide, a, blocks, b): wide = a * b.
pub fn product(features: Features) -> Code {
    let mut code = Code::new(features, 4);
    clear_low_half(&mut code);
    let block = code.hold(code.argument(3));
    strips(&mut code, 1, |code, sum, end| {
        let (rows, window) =
            (code.hold(code.argument(NUMBER)), [(); BLOCK].map(|()| held_zero(code)));
        let mut strip = Strip { window, sum, rows, block, end };
        strip.remaining_rows(code);
        code.store(sum.pointee(), &strip.window);
        advance(code, &[block]);
    });
    code
}

/// (wide, a, blocks): wide = a^2.
pub fn square(features: Features) -> Code {
    let mut code = Code::new(features, 3);
    clear_low_half(&mut code);
    // First the products a(i) a(j) with j < i. A block times itself gives a triangle of short rows.
    let block = code.hold(code.argument(NUMBER));
    strips(&mut code, 2, |code, sum, end| {
        let (rows, window) = (code.hold(block), [(); BLOCK].map(|()| held_zero(code)));
        let mut strip = Strip { window, sum, rows, block, end };
        for width in 1..BLOCK {
            strip.row_from_memory(code, width, width);
            let unused = code.zero();
            code.assign(strip.window[width], unused);
        }
        advance(code, &[rows, sum]);
        strip.remaining_rows(code);
        code.store(sum.pointee(), &strip.window);
        advance(code, &[block]);
    });

    // Then one chain doubles them, and the other adds the squares of the words. Counting the blocks
    // destroys the flags, so both carries pass from turn to turn in registers.
    let [sum, words] = [SUM, NUMBER].map(|index| code.hold(code.argument(index)));
    let [second_carry, zero] = [(); 2].map(|()| held_zero(&mut code));
    let first_carry = held_zero(&mut code);
    for_each_block(&mut code, |code| {
        code.word(Op::StartChains, &[]);
        let ones = code.word(Op::Copy, &[Value::Constant(code.ones())]);
        for (flag, carry) in [(Flag::Carry, first_carry), (Flag::SecondCarry, second_carry)] {
            code.word(Op::AddOnChain(flag), &[carry, ones]);
        }
        for index in 0..BLOCK {
            let factor = code.factor(words.pointee().word(index));
            for (place, half) in (2 * index..).zip(code.word_product(factor, factor)) {
                let word = code.load(sum.pointee().word(place));
                let word = code.double_and_add(word, half);
                code.store(sum.pointee().skip(place), &[word]);
            }
        }
        for (flag, carry) in [(Flag::Carry, first_carry), (Flag::SecondCarry, second_carry)] {
            let bit = code.word(Op::AddOnChain(flag), &[zero, zero]);
            code.assign(carry, bit);
        }
        advance(code, &[words, sum, sum]);
    });
    code
}

/// (wide, m, blocks, out, -1/m): out = wide / R modulo m, and below R. It overwrites `wide`.
pub fn reduce(features: Features) -> Code {
    let mut code = Code::new(features, 5);
    let (quotients, carry) = (code.reserve(BLOCK), code.reserve(1));
    code.store(carry, &[ZERO]);
    let high_half = strips(&mut code, 1, |code, sum, end| {
        // Rows on the first block of m find eight quotients. Each clears the window's lowest word.
        let block = code.hold(code.argument(NUMBER));
        let window = std::array::from_fn(|index| code.hold(sum.pointee().word(index)));
        let mut strip = Strip { window, sum, rows: block, block, end };
        for index in 0..BLOCK {
            let quotient = code.factor_from_product(code.argument(4), strip.window[0]);
            code.store(quotients.skip(index), &[quotient]);
            strip.row(code, quotient, BLOCK, None);
        }
        // The quotients are then the block, and the rest of m gives the rows.
        strip.block = code.hold(Value::Address(quotients));
        advance(code, &[strip.rows, sum]);
        strip.remaining_rows(code);
        code.move_to_carry(carry.word(0));
        for (index, &word) in strip.window.iter().enumerate() {
            code.update(word, Op::Add(Link::NEXT), &[sum.pointee().word(index)]);
        }
        code.store(sum.pointee(), &strip.window);
        let bit = code.word(Op::Add(Link::LAST), &[ZERO, ZERO]);
        code.store(carry, &[bit]);
    });

    // The high half is below R + m. Take off m times its carry: a product keeps the borrow, and a
    // mask would not.
    let [sum, m, out] =
        [high_half, code.argument(NUMBER), code.argument(3)].map(|value| code.hold(value));
    code.run(Op::Clear(Flag::Borrow), &[]);
    for_each_block(&mut code, |code| {
        let bit = code.factor(carry.word(0));
        for index in 0..BLOCK {
            let [word, _] = code.word_product(bit, m.pointee().word(index));
            let word = code.word(Op::Sub(Link::NEXT), &[sum.pointee().word(index), word]);
            code.store(out.pointee().skip(index), &[word]);
        }
        advance(code, &[m, sum, out]);
    });
    code
}
