//! Secret multiples in G2 and secret powers in GT: one fixed window serves both.

use crate::arch::lookup;
use crate::field::tower::Fp2;

/// A group law with no exceptions, on `K` elements of GF(p^2).
pub struct Law<'a, const N: usize, const K: usize> {
    pub neutral: [Fp2<N>; K],
    pub double: &'a dyn Fn(&[Fp2<N>; K]) -> [Fp2<N>; K],
    pub add: &'a Add<'a, [Fp2<N>; K]>,
}

type Add<'a, T> = dyn Fn(&T, &T) -> T + 'a;

impl<const N: usize, const K: usize> Law<'_, N, K> {
    /// scalar * base, four bits at a time. The scalar is big-endian, and its length is public.
    pub fn multiple(&self, base: &[Fp2<N>; K], scalar: &[u8]) -> [Fp2<N>; K] {
        let mut table = [self.neutral; 16];
        for index in 1..table.len() {
            table[index] = (self.add)(&table[index - 1], base);
        }
        let table = table.as_flattened().as_flattened().as_flattened();
        let (mut sum, mut entry) = (self.neutral, self.neutral);
        for byte in scalar {
            for digit in [byte >> 4, byte & 15] {
                lookup(entry.as_flattened_mut().as_flattened_mut(), table, digit.into());
                for _ in 0..4 {
                    sum = (self.double)(&sum);
                }
                sum = (self.add)(&sum, &entry);
            }
        }
        sum
    }
}
