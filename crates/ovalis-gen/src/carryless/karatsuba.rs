//! Products of a few words, for any back end that can multiply two.

/// Straight-line code on the words of polynomials.
pub trait Words {
    type Word: Clone;

    fn xor(&mut self, a: &Self::Word, b: &Self::Word) -> Self::Word;

    /// The low and high words of the carry-less product.
    fn multiply(&mut self, a: &Self::Word, b: &Self::Word) -> [Self::Word; 2];

    /// As long as `a`, which is not the shorter.
    fn sum(&mut self, a: &[Self::Word], b: &[Self::Word]) -> Vec<Self::Word> {
        let word = |(index, a)| b.get(index).map_or_else(|| Clone::clone(a), |b| self.xor(a, b));
        a.iter().enumerate().map(word).collect()
    }

    /// a * b in 1, 3, 6 or 9 multiplications, for one to four words.
    fn product(&mut self, a: &[Self::Word], b: &[Self::Word]) -> Vec<Self::Word> {
        match (a, b) {
            ([a], [b]) => self.multiply(a, b).into(),
            ([_, _, _], _) => self.product_of_three(a, b),
            _ => self.karatsuba(a, b, Self::product),
        }
    }

    /// With y for half of the words, a b = (1 + y)(a0 b0 + a1 b1 y) + (a0 + a1)(b0 + b1) y.
    fn karatsuba(
        &mut self,
        a: &[Self::Word],
        b: &[Self::Word],
        mut product: impl FnMut(&mut Self, &[Self::Word], &[Self::Word]) -> Vec<Self::Word>,
    ) -> Vec<Self::Word> {
        let half = a.len().div_ceil(2);
        let [(a0, a1), (b0, b1)] = [a, b].map(|factor| factor.split_at(half));
        let (low, high) = (product(self, a0, b0), product(self, a1, b1));
        let sums = [self.sum(a0, a1), self.sum(b0, b1)];
        let middle = product(self, &sums[0], &sums[1]);

        let mut wide = [&low[..], &high].concat();
        for index in 0..half {
            let shared = self.xor(&low[half + index], &high[index]);
            let lower = self.xor(&shared, &low[index]);
            wide[half + index] = self.xor(&lower, &middle[index]);
            let upper = high.get(half + index).map_or(shared.clone(), |top| self.xor(&shared, top));
            wide[2 * half + index] = self.xor(&upper, &middle[half + index]);
        }
        wide
    }

    /// (1 + y + y^2) times the sum of a(i) b(i) y^i, plus (a(i) + a(j))(b(i) + b(j)) y^(i + j).
    fn product_of_three(&mut self, a: &[Self::Word], b: &[Self::Word]) -> Vec<Self::Word> {
        let [[d0, h0], [l1, h1], [l2, d3]] = [0, 1, 2].map(|i| self.multiply(&a[i], &b[i]));
        let (d1, d2) = (self.xor(&h0, &l1), self.xor(&h1, &l2));
        let (lower, upper) = (self.xor(&d0, &d1), self.xor(&d2, &d3));
        let (third, fourth) = (self.xor(&lower, &d2), self.xor(&upper, &d1));
        let mut wide = vec![d0, lower, third, fourth, upper, d3];
        for (i, j) in [(0, 1), (0, 2), (1, 2)] {
            let sums = [a, b].map(|factor| self.xor(&factor[i], &factor[j]));
            for (word, part) in wide[i + j..].iter_mut().zip(self.multiply(&sums[0], &sums[1])) {
                *word = self.xor(word, &part);
            }
        }
        wide
    }
}
