//! A short Weierstrass curve whose scalar multiplications are done in another form.

use super::conversion::own_form;
use super::extension::Extension;
use super::law::{Law, System, Tuple};
use super::map::{self, Map};
use crate::arch::frame;
use crate::curve::mul::{self, GroupLaw, Multiplier, fixed_base, window};
use crate::curve::{Coordinates, Domain, EdwardsCurve, Engine, Form, Geometry, Group, Table, Term};
use crate::field::{Field, PrimeField, Values};
use crate::int::{Choice, Uint, Word};
use crate::{Curve, CurveRef, Error, Result};

/// A short Weierstrass curve that multiplies the points of its subgroup in another form.
///
/// It is the same curve: keys, signatures and shared secrets have the same bytes. Secret scalars go
/// through the same regular algorithms too.
///
/// ```
/// use ovalis::field::Montgomery;
/// use ovalis::forms::{InForm, System};
/// use ovalis::{Curve, PublicKey, SecretKey, int::words_for};
///
/// let curve = Curve::named("secp256k1")?;
/// let field = Montgomery::<{ words_for(256) }>::new(&curve.parameters().modulus)?;
/// let tripling = InForm::new(field, curve.clone(), System::DikTripling)?;
/// let key = SecretKey::generate(&tripling)?;
/// let public = PublicKey::from_sec1(curve, &key.public_key()?.to_sec1())?;
/// public.verify(b"message", &key.sign(b"message")?)?;
/// # Ok::<(), ovalis::Error>(())
/// ```
pub struct InForm<F: Field> {
    /// The original curve, which does everything but multiplications in the subgroup.
    curve: Curve,
    map: Map<F>,
    arithmetic: Arithmetic<F>,
}

#[allow(clippy::large_enum_variant, reason = "there may be no heap")]
enum Arithmetic<F: Field> {
    Law(Law<F>),
    Edwards(EdwardsCurve<F>),
}

impl<F: PrimeField> InForm<F> {
    /// `field` is GF(p). If the curve lacks the form, [`Error::NoSuchForm`] says why.
    pub fn new(field: F, curve: Curve, system: System) -> Result<Self> {
        if curve.parameters().form != Form::Weierstrass {
            return Err(Error::Unsupported(
                "another form of a curve that is not short Weierstrass",
            ));
        }
        let prime = Extension::prime(&field);
        let map = own_form(&prime, &curve)?.0.find(system.equation())?;
        let map: Map<F> = map.carried(|[constant, ..]| constant);
        let form = match system {
            System::Montgomery => Form::Montgomery,
            System::TwistedEdwardsExtended => Form::TwistedEdwards,
            _ => {
                let arithmetic = Arithmetic::Law(Law::new(field, system, &map.coefficients));
                return Ok(Self { curve, map, arithmetic });
            }
        };
        let coefficients = map.coefficients.each_ref().map(|value| field.encode(value));
        let domain =
            curve.in_form(form, coefficients, &affine_image(&field, &map, curve.generator()));
        let arithmetic = Arithmetic::Edwards(EdwardsCurve::over(field, &domain)?);
        Ok(Self { curve, map, arithmetic })
    }

    /// The field's back end.
    pub fn field(&self) -> &F {
        match &self.arithmetic {
            Arithmetic::Law(law) => &law.field,
            Arithmetic::Edwards(inner) => inner.field(),
        }
    }

    fn entry(&self, law: &Law<F>, point: &Coordinates) -> Tuple<F> {
        let image = image(&law.field, &self.map, point);
        law.entry(&image, &law.field.inverse(&image[3]))
    }

    fn there(&self, point: &Coordinates) -> Coordinates {
        affine_image(self.field(), &self.map, point)
    }

    fn back(&self, point: Result<Coordinates>) -> Result<Coordinates> {
        self.map.export(self.field(), &self.map.import(self.field(), &point?))
    }

    fn leave(&self, law: &Law<F>, point: &Tuple<F>) -> Result<Coordinates> {
        self.map.export(&law.field, &law.export(point))
    }
}

fn image<F: Field>(f: &F, map: &Map<F>, point: &Coordinates) -> map::Homogeneous<F> {
    map.forward(f, &[f.element(&point.x), f.element(&point.y)], point.neutral)
}

/// The affine image of a point of order n. That image is never at infinity.
fn affine_image<F: Field>(f: &F, map: &Map<F>, point: &Coordinates) -> Coordinates {
    let [x, y, ..] = map::normalized(f, &image(f, map, point));
    Coordinates::affine(f.encode(&x), f.encode(&y))
}

impl<F: PrimeField> Group for InForm<F> {
    fn domain(&self) -> &Domain {
        &self.curve
    }
}

impl<F: PrimeField> Engine for InForm<F> {
    fn built_in_table(&self) -> Option<Table<'static>> {
        None
    }

    fn check_vartime(&self, x: &Uint, y: &Uint) -> Result<()> {
        self.curve.group().check_vartime(x, y)
    }

    fn contains(&self, point: &Coordinates) -> Result<Choice> {
        self.curve.group().contains(point)
    }

    fn decompress_vartime(&self, x: &Uint, bit: bool) -> Result<Uint> {
        self.curve.group().decompress_vartime(x, bit)
    }

    fn compression_bit(&self, point: &Coordinates) -> Result<Choice> {
        self.curve.group().compression_bit(point)
    }

    fn has_order_n_vartime(&self, point: &Coordinates) -> Result<bool> {
        self.curve.group().has_order_n_vartime(point)
    }

    fn add(&self, p: &Coordinates, q: &Coordinates) -> Result<Coordinates> {
        self.curve.group().add(p, q)
    }

    fn negate(&self, point: &Coordinates) -> Result<Coordinates> {
        self.curve.group().negate(point)
    }

    fn mul_any(&self, k: &Multiplier, point: &Coordinates) -> Result<Coordinates> {
        self.curve.group().mul_any(k, point)
    }

    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        frame::wiped(F::allowance(100), || match &self.arithmetic {
            Arithmetic::Law(law) => {
                let (order, entry) = (self.curve.order(), &mut self.entry(law, point));
                out.set(
                    self.leave(law, &law.computed(|sum| window::mul(law, sum, order, k, entry))),
                )
            }
            Arithmetic::Edwards(inner) => out.set(
                self.back(Coordinates::computed(|image| inner.mul(image, k, &self.there(point)))),
            ),
        })
    }

    /// In Montgomery form, the ladder's u is enough to give x.
    fn mul_x_only(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        frame::wiped(F::allowance(24), || match &self.arithmetic {
            Arithmetic::Law(_) => self.mul(out, k, point),
            Arithmetic::Edwards(inner) => out.set(self.back(Coordinates::computed(|image| {
                inner.mul_x_only(image, k, &self.there(point))
            }))),
        })
    }

    fn mul_table(&self, out: &mut Coordinates, k: &Multiplier, table: Table) -> Result<()> {
        frame::wiped(F::allowance(48), || match &self.arithmetic {
            Arithmetic::Law(law) => {
                let order = self.curve.order();
                out.set(
                    self.leave(
                        law,
                        &law.computed(|sum| fixed_base::mul(law, sum, order, k, table)),
                    ),
                )
            }
            Arithmetic::Edwards(inner) => {
                out.set(self.back(Coordinates::computed(|image| inner.mul_table(image, k, table))))
            }
        })
    }

    fn sum_has_x_vartime(&self, terms: &[Term; 2], r: &Uint) -> Result<bool> {
        let order = self.curve.order();
        let sum = match &self.arithmetic {
            Arithmetic::Law(law) => {
                let import = |entry: &mut _, point: &_| *entry = self.entry(law, point);
                self.leave(
                    law,
                    &law.computed(|sum| mul::sum_vartime(law, sum, order, terms, import)),
                )
            }
            Arithmetic::Edwards(inner) => {
                let points = terms.each_ref().map(|term| self.there(term.point));
                let terms = [0, 1].map(|index| Term { point: &points[index], ..terms[index] });
                self.back(inner.sum_of_terms_vartime(order, &terms))
            }
        }?;
        Ok(!sum.neutral.is_true_vartime() && order.reduce(sum.x.words()) == *r)
    }

    fn entry_words(&self) -> usize {
        3 * self.field().stored_words()
    }

    fn fill_table(&self, point: &Coordinates, geometry: Geometry, out: &mut [Word]) -> Result<()> {
        match &self.arithmetic {
            Arithmetic::Law(law) => fixed_base::fill(law, &self.entry(law, point), geometry, out),
            Arithmetic::Edwards(inner) => inner.fill_table(&self.there(point), geometry, out)?,
        }
        self.field().status()
    }
}
