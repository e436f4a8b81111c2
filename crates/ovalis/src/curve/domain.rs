//! A curve's public parameters, apart from the arithmetic that computes on it.

use super::{Coordinates, strength};
use crate::int::{Modulus, Uint, words_for};

/// A curve's equation and kind of field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// y^2 = x^3 + ax + b over GF(p).
    Weierstrass = 0,
    /// y^2 + xy = x^3 + ax^2 + b over GF(2^m), in a polynomial basis.
    Binary = 1,
    /// by^2 = x^3 + ax^2 + x over GF(p).
    Montgomery = 2,
    /// ax^2 + y^2 = 1 + dx^2y^2 over GF(p). The parameter `b` is d.
    TwistedEdwards = 3,
}

/// The numbers that define a curve. Two curves are the same only if all of them agree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameters {
    /// The equation.
    pub form: Form,
    /// The field's prime, or its polynomial with the coefficient of x^i at bit i.
    pub modulus: Uint,
    /// The equation's first coefficient.
    pub a: Uint,
    /// The equation's second coefficient.
    pub b: Uint,
    /// The generator's x.
    pub gx: Uint,
    /// The generator's y.
    pub gy: Uint,
    /// The generator's order n, a prime.
    pub order: Uint,
    /// The number of points, divided by n.
    pub cofactor: Uint,
}

/// What a catalogue curve is called.
#[derive(Debug)]
#[non_exhaustive]
pub struct Names {
    /// The name that Ovalis prints.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// Its object identifiers, dotted. The first is the one to write.
    pub oids: &'static [&'static str],
    /// The documents that define it.
    pub standards: &'static [&'static str],
}

/// A curve's parameters, known to be valid, and what follows from them.
#[derive(Clone)]
pub struct Domain {
    name: Option<&'static str>,
    pub(super) parameters: Parameters,
    order: Modulus,
    generator: Coordinates,
    embedding_degree: Option<u32>,
    // These follow from the fields above. They are stored so that the compiler sees them as
    // constants in firmware that uses one fixed curve.
    field_bits: usize,
    has_cofactor: bool,
    is_legacy: bool,
}

impl Domain {
    pub(crate) const fn new(
        name: Option<&'static str>,
        parameters: Parameters,
        order: Modulus,
        embedding_degree: Option<u32>,
    ) -> Self {
        let is_binary = matches!(parameters.form, Form::Binary);
        let mut this = Self {
            name,
            order,
            generator: Coordinates::affine(parameters.gx, parameters.gy),
            embedding_degree,
            field_bits: parameters.modulus.bits_vartime() - is_binary as usize,
            has_cofactor: !parameters.cofactor.equals_vartime(&Uint::ONE),
            is_legacy: false,
            parameters,
        };
        this.is_legacy = this.strength() < strength::MINIMUM
            || (name.is_none() && this.has_composite_degree())
            || (is_binary && embedding_degree.is_some());
        this
    }

    /// The name, for a curve from the catalogue.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// The defining numbers.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The size of a field element.
    #[inline(always)]
    pub const fn field_bits(&self) -> usize {
        self.field_bits
    }

    /// The length of an encoded coordinate, and of an ECDH secret.
    #[inline(always)]
    pub const fn field_bytes(&self) -> usize {
        self.field_bits().div_ceil(8)
    }

    /// The size of the generator's order.
    #[inline(always)]
    pub const fn order_bits(&self) -> usize {
        self.order.bits()
    }

    /// The length of an encoded private key, and of each half of a raw signature.
    #[inline(always)]
    pub const fn scalar_bytes(&self) -> usize {
        self.order_bits().div_ceil(8)
    }

    /// The least k with q^k = 1 modulo n, if it is at most 100. A pairing maps the group into
    /// GF(q^k).
    pub fn embedding_degree(&self) -> Option<u32> {
        self.embedding_degree
    }

    /// Whether n = p, which makes discrete logarithms easy.
    pub const fn is_anomalous(&self) -> bool {
        let Parameters { form, order, modulus, .. } = &self.parameters;
        !matches!(form, Form::Binary) && order.equals_vartime(modulus)
    }

    /// Whether the field is GF(2^m) with a composite m, where Weil descent may apply.
    pub const fn has_composite_degree(&self) -> bool {
        let (degree, mut divisor) = (self.field_bits, 2);
        while divisor < degree && !degree.is_multiple_of(divisor) {
            divisor += 1;
        }
        matches!(self.parameters.form, Form::Binary) && divisor < degree
    }

    /// The logarithm to base 2 of the cost of the best known attack: the least of Pollard's rho,
    /// a pairing followed by the number field sieve, and Smart's attack on an anomalous curve.
    pub const fn strength(&self) -> u32 {
        let rho = self.order_bits() as u32 / 2;
        let sieve = match self.embedding_degree {
            _ if self.is_anomalous() => 0,
            Some(degree) => strength::of_finite_field(degree * self.field_bits as u32),
            None => rho,
        };
        if sieve < rho { sieve } else { rho }
    }

    /// Whether the strength is below 112 bits, so that new uses need
    /// [`Policy::Legacy`](crate::Policy::Legacy). So do two kinds of binary curve whose strength
    /// is in doubt: one of composite degree that is not in the catalogue, and one with an
    /// embedding degree, as logarithms in GF(2^k) take only quasi-polynomial time.
    pub fn is_legacy(&self) -> bool {
        self.is_legacy
    }

    pub(crate) fn order(&self) -> &Modulus {
        &self.order
    }

    /// The same group in another form, which the caller has derived from this one.
    pub(crate) fn in_form(&self, form: Form, [a, b]: [Uint; 2], generator: &Coordinates) -> Self {
        let (gx, gy) = (generator.x, generator.y);
        let parameters = Parameters { form, a, b, gx, gy, ..self.parameters.clone() };
        Self::new(None, parameters, self.order.clone(), self.embedding_degree)
    }

    pub(crate) fn has_cofactor(&self) -> bool {
        self.has_cofactor
    }

    pub(crate) fn generator(&self) -> &Coordinates {
        &self.generator
    }

    /// Sets a zero to a point's x modulo n, which is ECDSA's r.
    #[inline(always)]
    pub(crate) fn write_x_modulo_order(&self, out: &mut Uint, point: &Coordinates) {
        // Without a cofactor, x is below 2n.
        let words = words_for(self.field_bits);
        match self.has_cofactor || words > self.order.len() {
            true => *out = self.order.reduce(point.x.low_words(words)),
            false => self.order.reduce_into(out, point.x.words()),
        }
    }

    /// Stores the generator. It comes last, because checking it needs the curve's arithmetic.
    pub(super) fn set_generator(&mut self, generator: Coordinates) {
        (self.parameters.gx, self.parameters.gy) = (generator.x, generator.y);
        self.generator = generator;
    }
}

impl PartialEq for Domain {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other) || self.parameters == other.parameters
    }
}

impl Eq for Domain {}

impl core::fmt::Debug for Domain {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => self.parameters.fmt(f),
        }
    }
}
