//! GF(p^6), after Devegili, Ó hÉigeartaigh, Scott and Dahab, "Multiplication and squaring on
//! pairing-friendly fields".

use super::{Fp2, Fp6, Quadratic};

impl<const N: usize> Quadratic<N> {
    #[inline(never)]
    pub(super) fn add6(&self, a: &Fp6<N>, b: &Fp6<N>) -> Fp6<N> {
        [self.add(&a[0], &b[0]), self.add(&a[1], &b[1]), self.add(&a[2], &b[2])]
    }

    #[inline(never)]
    pub(super) fn sub6(&self, a: &Fp6<N>, b: &Fp6<N>) -> Fp6<N> {
        [self.sub(&a[0], &b[0]), self.sub(&a[1], &b[1]), self.sub(&a[2], &b[2])]
    }

    pub(super) fn neg6(&self, a: &Fp6<N>) -> Fp6<N> {
        self.sub6(&[Self::ZERO; 3], a)
    }

    /// a + vb.
    #[inline(never)]
    pub(super) fn add_times_v(&self, a: &Fp6<N>, b: &Fp6<N>) -> Fp6<N> {
        [self.add_times_xi(&a[0], &b[2]), self.add(&a[1], &b[0]), self.add(&a[2], &b[1])]
    }

    /// ab, for b in GF(p^2): 3M.
    #[inline(never)]
    pub(super) fn scale6(&self, [a0, a1, a2]: &Fp6<N>, b: &Fp2<N>) -> Fp6<N> {
        [self.mul(a0, b), self.mul(a1, b), self.mul(a2, b)]
    }

    /// a (b0 + b1 v): 5M.
    #[inline(never)]
    pub(super) fn mul6_linear(&self, [a0, a1, a2]: &Fp6<N>, b0: &Fp2<N>, b1: &Fp2<N>) -> Fp6<N> {
        let (t0, t1) = (&self.mul(a0, b0), &self.mul(a1, b1));
        [
            self.add_times_xi(t0, &self.mul(a2, b1)),
            self.cross([a0, b0, t0], [a1, b1, t1]),
            self.add(t1, &self.mul(a2, b0)),
        ]
    }

    /// ab, by Karatsuba's method: 6M.
    #[inline(never)]
    pub(super) fn mul6(&self, [a0, a1, a2]: &Fp6<N>, [b0, b1, b2]: &Fp6<N>) -> Fp6<N> {
        let (t0, t1, t2) = (&self.mul(a0, b0), &self.mul(a1, b1), &self.mul(a2, b2));
        [
            self.add_times_xi(t0, &self.cross([a1, b1, t1], [a2, b2, t2])),
            self.add_times_xi(&self.cross([a0, b0, t0], [a1, b1, t1]), t2),
            self.add(&self.cross([a0, b0, t0], [a2, b2, t2]), t1),
        ]
    }

    /// 1/a, as the adjugate over the norm, or 0 if a is 0.
    pub(super) fn invert6(&self, a: &Fp6<N>) -> Fp6<N> {
        let [a0, a1, a2] = a;
        let xi_a2 = &self.times_xi(a2);
        let adjugate = [[a0, a0, a1, xi_a2], [a2, xi_a2, a0, a1], [a1, a1, a0, a2]]
            .map(|[a, b, c, d]| self.sub(&self.mul(a, b), &self.mul(c, d)));
        self.scale6(&adjugate, &self.invert(&self.mul6(a, &adjugate)[0]))
    }
}
