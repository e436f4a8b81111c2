//! The fused point routines and the look-ups, against the complete formulas, which use neither.

use ovalis::curve::SubgroupPoint;
use ovalis::{Point, catalog};

use super::big;

#[test]
fn a_multiple_near_the_order_cancels_a_small_one_on_every_curve() {
    for curve in catalog::all() {
        let generator = SubgroupPoint::generator(curve.clone());
        let large = (big(&curve.parameters().order) - 3u8).to_bytes_be();
        let small = Point::add(&generator, &generator).unwrap().add(&generator).unwrap();
        let expected = small.neg().unwrap().to_sec1();
        assert_eq!(generator.mul(&large).unwrap().to_sec1(), expected, "{curve:?}");
    }
}
