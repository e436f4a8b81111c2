//! Curves, their points, and scalar multiplication.
//!
//! A curve is a value. Its type says only what form it has and how its field is represented, as in
//! `Weierstrass<Montgomery<4>>`. Keys and points hold a [`CurveRef`] to it. That is either a plain
//! reference, which keeps the type and lets the linker drop the code of every other type, or a
//! [`Curve`], which can hold a curve of any type.
//!
//! Costs in this module count field operations: M is a product, S a square, and D a product by a
//! constant of the curve.

pub(crate) mod binary;
mod countermeasures;
mod custom;
mod domain;
pub(crate) mod edwards;
mod engine;
mod formulas;
#[macro_use]
mod handle;
mod hardened;
pub(crate) mod mul;
mod operators;
mod order;
mod point;
mod scalar;
pub(crate) mod sec1;
mod settings;
mod strength;
mod sum;
mod table;
mod validate;
pub(crate) mod weierstrass;

pub use binary::BinaryCurve;
pub(crate) use countermeasures::Countermeasures;
pub use custom::CustomCurve;
pub use domain::{Domain, Form, Names, Parameters};
pub use edwards::EdwardsCurve;
pub use engine::Group;
pub(crate) use engine::{Coordinates, Engine, Term};
pub(crate) use handle::sealed::Sealed;
pub use handle::{Curve, CurveRef, Prepared};
pub(crate) use handle::{SharedGroup, mul_generator, mul_point};
pub use hardened::{Hardening, RandomSource};
pub(crate) use order::Order;
pub(crate) use point::read_subgroup_point_vartime;
pub use point::{MAX_POINT_BYTES, Point, SubgroupPoint};
pub use scalar::{Factor, Scalar};
pub use settings::{Hardened, MaybeHardened, OrderOver};
pub(crate) use table::fill_table;
pub use table::{Geometry, Table};
pub use validate::Explicit;
pub use weierstrass::Weierstrass;
