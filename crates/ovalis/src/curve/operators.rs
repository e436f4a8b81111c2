//! `+`, `-` and `*` on scalars and points, each of which calls the method of its name.
//!
//! Either operand may be a reference. A result that can fail is a `Result`, so nothing panics.

use core::borrow::Borrow;
use core::ops;

use super::{CurveRef, Point, Scalar, SubgroupPoint};
use crate::Result;

/// Implements `left op right` for each kind of left operand, by value and by reference.
macro_rules! binary {
    ($($left:ident: $trait:ident::$method:ident($right:ident) -> $output:ident = $function:path;)*) => {$(
        binary!($left<C>, $trait, $method, $right, $output, $function);
        binary!(&$left<C>, $trait, $method, $right, $output, $function);
    )*};
    ($left:ty, $trait:ident, $method:ident, $right:ident, $output:ident, $function:path) => {
        impl<C: CurveRef, R: Borrow<$right<C>>> ops::$trait<R> for $left {
            type Output = Result<$output<C>>;

            fn $method(self, other: R) -> Self::Output {
                $function(&self, other.borrow())
            }
        }
    };
}

binary! {
    Scalar: Add::add(Scalar) -> Scalar = Scalar::add;
    Scalar: Sub::sub(Scalar) -> Scalar = Scalar::sub;
    Scalar: Mul::mul(Scalar) -> Scalar = Scalar::mul;
    Point: Add::add(Point) -> Point = Point::add;
    Point: Sub::sub(Point) -> Point = Point::sub;
    Point: Mul::mul(Scalar) -> Point = Point::mul;
    SubgroupPoint: Add::add(Point) -> Point = Point::add;
    SubgroupPoint: Sub::sub(Point) -> Point = Point::sub;
    SubgroupPoint: Mul::mul(Scalar) -> Point = SubgroupPoint::mul;
}

/// Implements `-operand`.
macro_rules! negation {
    ($($operand:ty => $output:ty = $function:path;)*) => {$(
        impl<C: CurveRef> ops::Neg for $operand {
            type Output = $output;

            fn neg(self) -> $output {
                $function(&self)
            }
        }
    )*};
}

negation! {
    Scalar<C> => Scalar<C> = Scalar::neg;
    &Scalar<C> => Scalar<C> = Scalar::neg;
    Point<C> => Result<Point<C>> = Point::neg;
    &Point<C> => Result<Point<C>> = Point::neg;
    SubgroupPoint<C> => Result<Point<C>> = Point::neg;
    &SubgroupPoint<C> => Result<Point<C>> = Point::neg;
}

impl<C> Borrow<Point<C>> for SubgroupPoint<C> {
    fn borrow(&self) -> &Point<C> {
        self
    }
}

impl<C> Borrow<Point<C>> for &SubgroupPoint<C> {
    fn borrow(&self) -> &Point<C> {
        self
    }
}
