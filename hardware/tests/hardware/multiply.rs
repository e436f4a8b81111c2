//! Point multiplication, and the checks on its inputs.

use num_bigint::BigUint;
use ovalis_hardware::design::Operation;
use ovalis_hardware_driver::{Curve, Error};

use crate::peer::Peer;
use crate::{Device, modulus, on_every_curve};

fn agrees_with_both_oracles(curve: Curve) {
    let mut device = Device::new(curve, Operation::Mul);
    let mut scalars = device.edge_scalars();
    scalars.extend([(); 4].map(|()| device.scalar()));
    for scalar in scalars {
        let point = device.point();
        let product = device.mul(&scalar, &point).unwrap();
        assert_eq!(product, device.oracle.multiply(&scalar, &point), "{scalar:x}");
        assert_eq!(product, Peer::new(curve).multiply(&scalar, &point), "{scalar:x}");
    }
}

#[test]
fn points_with_x_zero_go_in_and_come_out() {
    for curve in [Curve::P192, Curve::P256] {
        let mut device = Device::new(curve, Operation::Mul);
        let point = Peer::new(curve).point_with_x(&[0]).expect("b is a square");
        let scalar = device.scalar();
        let product = device.mul(&scalar, &point).unwrap();
        assert_eq!(product, device.oracle.multiply(&scalar, &point));
        let inverse = scalar.modinv(&device.oracle.order).unwrap();
        assert_eq!(device.mul(&inverse, &product).unwrap(), point);
    }
}

fn refuses_scalars_out_of_range(curve: Curve) {
    let mut device = Device::new(curve, Operation::Mul);
    let point = device.point();
    for scalar in device.bad_scalars() {
        assert_eq!(device.mul(&scalar, &point), Err(Error::BadScalar), "{scalar:x}");
    }
}

fn refuses_bad_points(curve: Curve) {
    let mut multiplier = Device::new(curve, Operation::Mul);
    let mut verifier = Device::new(curve, Operation::Verify);
    let (bytes, good, peer) = (multiplier.bytes, multiplier.point(), Peer::new(curve));
    let flipped = |at: usize| {
        let mut point = good.clone();
        point[at] ^= 1;
        point
    };
    let mut points = vec![
        flipped(0),
        flipped(1),
        flipped(bytes),
        flipped(2 * bytes),
        good[..=bytes].into(),
        vec![0],
    ];
    points.extend([0, 0xff].map(|byte| [vec![4], vec![byte; 2 * bytes]].concat()));

    // Points that satisfy the equation: with a coordinate that is not reduced, or of the wrong order.
    let unreduced = |point: &[u8], at: usize| {
        let (mut point, range) = (point.to_vec(), at..at + bytes);
        let coordinate = BigUint::from_bytes_be(&point[range.clone()]);
        let same = if curve == Curve::C2tnb191v1 {
            coordinate ^ modulus(curve)
        } else {
            coordinate + modulus(curve)
        };
        point[range].copy_from_slice(&multiplier.oracle.encode(&same));
        point
    };
    let x_zero = peer.point_with_x(&[0]).unwrap();
    if curve == Curve::C2tnb191v1 {
        points.extend([
            unreduced(&good, 1),
            unreduced(&good, 1 + bytes),
            peer.add(&good, &x_zero),
            x_zero,
        ]);
    } else {
        points.push(unreduced(&x_zero, 1));
    }

    for point in points {
        assert_eq!(multiplier.mul(&5u8.into(), &point), Err(Error::BadPoint), "{point:x?}");
        let outcome = verifier.processor.verify(&point, &[1; 20], &vec![1; 2 * bytes]);
        assert_eq!(outcome, Err(Error::BadPoint), "{point:x?}");
    }
}

on_every_curve!(agrees_with_both_oracles, refuses_scalars_out_of_range, refuses_bad_points);
