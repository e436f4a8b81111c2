//! The other forms of a curve over a prime field: which it has, the maps to them, arithmetic in
//! them, and what that costs.
//!
//! ```
//! use ovalis::forms::{AnyPrime, Conversion, Equation};
//! use ovalis::{Curve, Point};
//!
//! let curve = Curve::named("Curve25519")?;
//! let field = AnyPrime::new(&curve.parameters().modulus)?;
//! let conversion = Conversion::new(&field, &curve, Equation::Weierstrass, 1)?;
//! let point = Point::mul_generator(curve.clone(), &[7])?;
//! let image = conversion.forward(&point)?;
//! assert!(conversion.back(&image)?.equals(&point).declassify());
//!
//! assert!(Conversion::new(&field, &curve, Equation::Hessian, 1).is_err());
//! # Ok::<(), ovalis::Error>(())
//! ```

// Each module depends only on those above it.
mod equation;
mod small;

mod extension;
mod roots;

mod map;
mod search;

mod conversion;
mod law;

mod costs;
#[cfg(feature = "alloc")]
mod from_form;
mod in_form;

pub use conversion::{Conversion, FormPoint, Number, j_invariant};
pub use costs::{Formulas, Operation};
pub use equation::Equation;
pub use extension::MAX_DEGREE;
#[cfg(feature = "alloc")]
pub use from_form::curve_from_form;
pub use in_form::InForm;
pub use law::System;

/// A field wide enough for any prime, for work whose speed does not matter.
pub type AnyPrime = crate::field::Montgomery<{ crate::int::words_for(crate::int::MAX_FIELD_BITS) }>;
