//! Arithmetic in GF(2^m), and a binary curve's table of generator multiples.

use num_bigint::BigUint;

use crate::curves::{Row, number};

const LIMB_BITS: usize = u128::BITS as usize;
const LIMBS: usize = 5;

/// A polynomial over GF(2), least significant limb first. A build script is not optimised, and
/// plain arrays keep it quick.
type Element = [u128; LIMBS];

/// A point in lambda coordinates: (X, L, Z), with x = X/Z and x + y/x = L/Z.
type Lambda = [Element; 3];

/// The exponents of a polynomial's terms, from the highest.
pub fn exponents(polynomial: &BigUint) -> Vec<usize> {
    (0..polynomial.bits()).rev().filter(|&bit| polynomial.bit(bit)).map(|bit| bit as _).collect()
}

/// y^2 + xy = x^3 + ax^2 + b.
pub struct Model {
    pub exponents: Vec<usize>,
    a: Element,
    b: Element,
    generator: [Element; 2],
}

impl Model {
    pub fn new(row: &Row) -> Self {
        let [a, b, x, y] = [row.a, row.b, row.gx, row.gy].map(|hex| element(&number(hex)));
        Self { exponents: exponents(&number(row.modulus)), a, b, generator: [x, y] }
    }

    pub fn degree(&self) -> usize {
        self.exponents[0]
    }

    /// The square root of b, which is b^(2^(m - 1)).
    pub fn root_b(&self) -> BigUint {
        integer(&(1..self.degree()).fold(self.b, |power, _| self.square(&power)))
    }

    /// Row r holds (2i + 1) * 2^(r * spacing) * G for i below `columns`, each as x and x + y/x.
    pub fn table(&self, rows: usize, columns: usize, spacing: usize) -> Vec<BigUint> {
        let [x, y] = &self.generator;
        let mut base = [self.square(x), sum(&self.square(x), y), *x];
        let mut points = Vec::new();
        for _ in 0..rows {
            let step = self.double(&base);
            points.push(base);
            for _ in 1..columns {
                points.push(self.add(&points[points.len() - 1], &step));
            }
            base = (0..spacing).fold(base, |point, _| self.double(&point));
        }

        // Montgomery's trick: one inversion for all.
        let mut products = vec![element(&1u8.into())];
        points.iter().for_each(|[.., z]| products.push(self.mul(&products[products.len() - 1], z)));
        let mut inverse = self.invert(&products[points.len()]);
        for ([x, l, z], before) in points.iter_mut().zip(&products).rev() {
            let scale = self.mul(&inverse, before);
            (*x, *l, inverse) = (self.mul(x, &scale), self.mul(l, &scale), self.mul(&inverse, z));
        }
        points.iter().flat_map(|[x, l, _]| [integer(x), integer(l)]).collect()
    }

    fn double(&self, [x, l, z]: &Lambda) -> Lambda {
        let (lz, zz) = (self.mul(l, z), self.square(z));
        let t = sum(&sum(&self.square(l), &lz), &self.mul(&self.a, &zz));
        let (x2, z2) = (self.square(&t), self.mul(&t, &zz));
        let l2 = sum(&self.square(&self.mul(x, z)), &self.mul(&t, &lz));
        [x2, sum(&l2, &sum(&x2, &z2)), z2]
    }

    /// The sum of two points with different x.
    fn add(&self, [x1, l1, z1]: &Lambda, [x2, l2, z2]: &Lambda) -> Lambda {
        let (u1, u2) = (self.mul(x1, z2), self.mul(x2, z1));
        let (a, b) = (sum(&self.mul(l1, z2), &self.mul(l2, z1)), self.square(&sum(&u1, &u2)));
        let (au2, abz) = (self.mul(&a, &u2), self.mul(&self.mul(&a, &b), z2));
        let l3 = sum(&self.square(&sum(&au2, &b)), &self.mul(&abz, &sum(l1, z1)));
        [self.mul(&self.mul(&a, &u1), &au2), l3, self.mul(&abz, z1)]
    }

    /// 1/a, as a^(2^m - 2).
    fn invert(&self, a: &Element) -> Element {
        self.square(&(2..self.degree()).fold(*a, |power, _| self.mul(&self.square(&power), a)))
    }

    fn square(&self, a: &Element) -> Element {
        self.mul(a, a)
    }

    /// a * b. It adds a multiple of a from a table for every four bits of b, and then reduces.
    fn mul(&self, a: &Element, b: &Element) -> Element {
        let (degree, len) = (self.degree(), self.degree().div_ceil(LIMB_BITS));
        assert!(degree + 3 <= LIMBS * LIMB_BITS);
        let mut multiples = [[0; LIMBS + 1]; 16];
        for digit in 1..16usize {
            multiples[digit] = multiples[digit & (digit - 1)];
            add_shifted(&mut multiples[digit], a, digit.trailing_zeros() as usize);
        }
        let mut wide = [0; 2 * LIMBS + 2];
        for shift in (0..LIMB_BITS).step_by(4) {
            let mut column = [0; 2 * LIMBS];
            for (start, limb) in b[..len].iter().enumerate() {
                let (multiple, mut index) = (&multiples[(limb >> shift) as usize % 16], 0);
                while index < LIMBS {
                    column[start + index] ^= multiple[index];
                    index += 1;
                }
            }
            add_shifted(&mut wide, &column[..2 * len], shift);
        }

        // Take away f times the part above x^m, until there is none.
        let (start, shift) = (degree / LIMB_BITS, degree % LIMB_BITS);
        loop {
            let high: Element = std::array::from_fn(|index| {
                wide[start + index] >> shift | wide[start + index + 1] << 1 << (127 - shift)
            });
            if high == [0; LIMBS] {
                return std::array::from_fn(|index| wide[index]);
            }
            self.exponents.iter().for_each(|&exponent| add_shifted(&mut wide, &high, exponent));
        }
    }
}

/// out += a * x^shift.
fn add_shifted(out: &mut [u128], a: &[u128], shift: usize) {
    let (start, shift, mut index) = (shift / LIMB_BITS, shift % LIMB_BITS, 0);
    while index < a.len() {
        out[start + index] ^= a[index] << shift;
        out[start + index + 1] ^= a[index] >> 1 >> (127 - shift);
        index += 1;
    }
}

fn sum(a: &Element, b: &Element) -> Element {
    std::array::from_fn(|index| a[index] ^ b[index])
}

fn element(value: &BigUint) -> Element {
    let mut bytes = value.to_bytes_le();
    bytes.resize(size_of::<Element>(), 0);
    std::array::from_fn(|index| u128::from_le_bytes(bytes.as_chunks().0[index]))
}

fn integer(value: &Element) -> BigUint {
    BigUint::from_bytes_le(value.map(u128::to_le_bytes).as_flattened())
}
