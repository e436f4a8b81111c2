//! Arithmetic on long natural numbers. It mostly sets up keys, so it is short rather than fast.

use core::ops::{Deref, DerefMut};

use zeroize::Zeroize;

use super::MAX_WORDS;
use crate::arch::{Carry, WORD_BITS, Word, long, portable, sub_with_borrow, valgrind};
use crate::int::uint::write_be_bytes;
use crate::int::{Choice, bits_at, read_be_bytes};

/// Room for the product of the longest number and one of 256 bits, or of two padded halves.
const CAPACITY: usize = MAX_WORDS + 8;

/// A number in a public count of words, least significant first. It is wiped on drop.
#[derive(Clone)]
pub struct Natural {
    words: [Word; CAPACITY],
    len: usize,
}

impl Natural {
    pub fn zero(len: usize) -> Self {
        debug_assert!(len <= CAPACITY);
        Self { words: [0; CAPACITY], len }
    }

    /// Pads the words with zeros, or cuts them, to `len`.
    pub fn new(words: &[Word], len: usize) -> Self {
        let mut this = Self::zero(len);
        this.iter_mut().zip(words).for_each(|(out, word)| *out = *word);
        this
    }

    /// From big-endian bytes with any number of leading zeros. `None` if `len` words are too few.
    pub fn from_be_bytes(bytes: &[u8], len: usize) -> Option<Self> {
        let mut this = Self::zero(len);
        read_be_bytes(&mut this, bytes).then_some(this)
    }

    /// Fills `out` with the low bytes, big-endian.
    pub fn write_be_bytes(&self, out: &mut [u8]) {
        write_be_bytes(out, self);
    }

    /// The position of the highest set bit, counting from 1. It reveals that, and nothing else.
    pub fn public_bits(&self) -> usize {
        // Public: the caller asks for the length.
        let is_zero = |word: Word| Choice::all_zero(&[word]).declassify();
        let Some(top) = self.iter().rposition(|&word| !is_zero(word)) else { return 0 };
        let highest = (0..WORD_BITS).rfind(|shift| !is_zero(self[top] >> shift));
        top * WORD_BITS + highest.unwrap_or(0) + 1
    }

    /// Marks the value as public, for the constant-time check. Each call has its reason beside it.
    pub fn declassify(&mut self) {
        valgrind::mark_public(&mut **self);
    }

    pub fn is_odd(&self) -> Choice {
        Choice::from_low_bit(self.words[0])
    }

    /// Whether the two numbers are equal. Their lengths may differ.
    pub fn equals(&self, other: &[Word]) -> Choice {
        let difference =
            |index| self.get(index).unwrap_or(&0) ^ other.get(index).copied().unwrap_or(0);
        Choice::all_zero(&[(0..self.len.max(other.len())).map(difference).fold(0, |a, b| a | b)])
    }

    /// Whether this is less than `other`, which has the same length.
    pub fn is_below(&self, other: &[Word]) -> Choice {
        Choice::from_carry(portable::borrow(self, other))
    }

    /// One less than this odd number.
    pub fn even_below(&self) -> Self {
        let mut even = self.clone();
        even.words[0] &= !1;
        even
    }

    /// Subtracts m, of the same length, if this number with `carry` as an extra top bit is at least
    /// m. Returns whether it did.
    pub fn reduce_once(&mut self, carry: Choice, m: &[Word]) -> Choice {
        let restore = Choice::from_carry(portable::sub(self, m)) & !carry;
        portable::add_masked(self, m, restore.mask());
        !restore
    }

    /// self = 2 self + bit modulo m, for a number below m. Returns whether m was taken off.
    pub fn push_bit(&mut self, mut bit: Word, m: &[Word]) -> Choice {
        for word in self.iter_mut() {
            (*word, bit) = (*word << 1 | bit, *word >> (WORD_BITS - 1));
        }
        self.reduce_once(Choice::from_low_bit(bit), m)
    }

    pub fn halve_if(&mut self, choice: Choice) {
        let mut above = 0;
        for word in self.iter_mut().rev() {
            let halved = *word >> 1 | above << (WORD_BITS - 1);
            above = *word;
            *word ^= (*word ^ halved) & choice.mask();
        }
    }

    /// self * factor + addend, which must fit in as many words as the two factors have together.
    pub fn mul_add(&self, factor: &[Word], addend: &[Word]) -> Self {
        let mut sum = Self::zero(self.len + factor.len());
        if factor.len() == self.len {
            long::product(&mut sum, self, factor);
        } else {
            crate::arch::uneven_product(&mut sum, self, factor);
        }
        let addend = Self::new(addend, sum.len);
        portable::add(&mut sum, &addend);
        sum
    }

    /// (quotient, remainder), a bit at a time. The divisor is not zero.
    pub fn div_rem(&self, divisor: &[Word]) -> (Self, Self) {
        let (mut quotient, mut remainder) = (Self::zero(self.len), Self::zero(divisor.len()));
        for index in (0..self.len * WORD_BITS).rev() {
            let bit = remainder.push_bit(bits_at(self, index, 1), divisor).mask() & 1;
            quotient[index / WORD_BITS] |= bit << (index % WORD_BITS);
        }
        (quotient, remainder)
    }

    /// The least common multiple of two numbers of one length, neither of them zero.
    ///
    /// Stein's binary gcd: every round halves u or v, until one is zero and the other is the odd
    /// part of the gcd. The twos that they share are taken out of `cofactor` on the way.
    pub fn lcm(&self, other: &Self) -> Self {
        let (mut u, mut v, mut cofactor) = (self.clone(), other.clone(), self.clone());
        for _ in 0..2 * self.len * WORD_BITS {
            let both_odd = u.is_odd() & v.is_odd();
            let swap = (both_odd & u.is_below(&v)).mask();
            let mut borrow = Carry::NONE;
            for (u, v) in u.iter_mut().zip(v.iter_mut()) {
                let difference = (*u ^ *v) & swap;
                *v ^= difference;
                (*u, borrow) = sub_with_borrow(*u ^ difference, *v & both_odd.mask(), borrow);
            }
            let [u_is_even, v_is_even] = [!u.is_odd(), !v.is_odd()];
            cofactor.halve_if(u_is_even & v_is_even);
            u.halve_if(u_is_even);
            v.halve_if(v_is_even);
        }
        portable::add(&mut u, &v);
        cofactor.div_rem(&u).0.mul_add(other, &[])
    }
}

impl Deref for Natural {
    type Target = [Word];

    #[inline]
    fn deref(&self) -> &[Word] {
        &self.words[..self.len.min(CAPACITY)]
    }
}

impl DerefMut for Natural {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Word] {
        &mut self.words[..self.len.min(CAPACITY)]
    }
}

impl Drop for Natural {
    fn drop(&mut self) {
        self.iter_mut().zeroize();
    }
}
