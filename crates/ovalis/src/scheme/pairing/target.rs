//! GT, the n-th roots of unity in GF(p^12), and the final power that leads into it.

use super::bn::Bn;
use super::twist::shortest_bytes;
use super::window::Law;
use crate::field::tower::{Fp2, Fp12};
use crate::int::Choice;

impl<const N: usize> Bn<N> {
    /// The final exponentiation: exactly value^((p^12 - 1) / n), and not a further power of that.
    ///
    /// The factor (p^6 - 1)(p^2 + 1) leads into the cyclotomic subgroup. The rest is
    /// y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36 (Scott, Benger, Charlemagne, Dominguez Perez and
    /// Kachisa, "On the final exponentiation for calculating pairings on ordinary elliptic curves").
    pub fn final_power(&self, value: &Fp12<N>) -> Fp12<N> {
        let t = &self.tower;
        let f = &t.mul(&t.conjugate(value), &t.invert(value));
        let f = &t.mul(&t.frobenius(f, 2), f);
        let fu = &self.power_u(f);
        let fu2 = &self.power_u(fu);
        let fu3 = &self.power_u(fu2);

        let (fp, fu2p) = (&t.frobenius(f, 1), &t.frobenius(fu2, 1));
        let y0 = &t.mul(fp, &t.frobenius(&t.mul(f, fp), 2));
        let y1 = &t.conjugate(f);
        let y2 = &t.frobenius(fu2p, 1);
        let y3 = &t.conjugate(&t.frobenius(fu, 1));
        let y4 = &t.conjugate(&t.mul(fu, fu2p));
        let y5 = &t.conjugate(fu2);
        let y6 = &t.conjugate(&t.mul(fu3, &t.frobenius(fu3, 1)));

        let a = &t.mul(&t.mul(&t.square_cyclotomic(y6), y4), y5);
        let b = &t.square_cyclotomic(&t.mul(&t.mul(y3, y5), a));
        let c = &t.square_cyclotomic(&t.mul(b, &t.mul(a, y2)));
        t.mul(&t.square_cyclotomic(&t.mul(c, y1)), &t.mul(c, y0))
    }

    /// a^u in the cyclotomic subgroup.
    #[inline(never)]
    fn power_u(&self, a: &Fp12<N>) -> Fp12<N> {
        let t = &self.tower;
        self.times_u(a, |a| t.square_cyclotomic(a), |a, b| t.mul(a, b), |a| t.conjugate(a))
    }

    /// A secret power in the cyclotomic subgroup.
    #[inline(never)]
    pub fn power(&self, a: &Fp12<N>, exponent: &[u8]) -> Fp12<N> {
        let t = &self.tower;
        let law = Law {
            neutral: flat(&t.one()),
            double: &|a| flat(&t.square_cyclotomic(&nested(a))),
            add: &|a, b| flat(&t.mul(&nested(a), &nested(b))),
        };
        nested(&law.multiple(&flat(a), exponent))
    }

    /// Whether a is in GT. It must not be zero, must be in the cyclotomic subgroup, which `power`
    /// needs, so a^(p^4 + 1) = a^(p^2), and must have a^p = a^(6u^2).
    pub fn is_in_gt(&self, a: &Fp12<N>) -> Choice {
        let t = &self.tower;
        let same = |a: Fp12<N>, b: Fp12<N>| {
            let pairs = a.as_flattened().iter().zip(b.as_flattened());
            pairs.fold(Choice::YES, |all, (a, b)| all & t.fp2.equals(a, b))
        };
        !Choice::all_zero(a.as_flattened().as_flattened().as_flattened())
            & same(t.mul(&t.frobenius(a, 4), a), t.frobenius(a, 2))
            & same(t.frobenius(a, 1), self.power(a, &shortest_bytes(&self.seed.eigenvalue)))
    }
}

pub fn flat<const N: usize>(&[[a, b, c], [d, e, f]]: &Fp12<N>) -> [Fp2<N>; 6] {
    [a, b, c, d, e, f]
}

pub fn nested<const N: usize>(&[a, b, c, d, e, f]: &[Fp2<N>; 6]) -> Fp12<N> {
    [[a, b, c], [d, e, f]]
}
