//! Ethereum's precompiled contracts on alt_bn128 (EIP-196 and EIP-197), from bytes to bytes.
//!
//! A number is 32 big-endian bytes. A point of G1 is x and then y, or zeros if it is neutral; one
//! of G2 is as [`G2::to_bytes`] writes it. An error is where the contract fails. Points are public.

use super::arithmetic::PlainG2;
use super::{G2, Gt, Pairing};
use crate::catalog::ALT_BN128;
use crate::curve::{Domain, Group};
use crate::int::Uint;
use crate::{CurveRef, Error, Point, Result};

const G1_BYTES: usize = 64;
const PAIR_BYTES: usize = 3 * G1_BYTES;
/// How many pairs are decoded at a time.
const BATCH: usize = 8;

/// EIP-197's P2, in 128-bit halves.
const GENERATOR: [[[u128; 2]; 2]; 2] = [
    [
        [0x1800deef121f1e76426a00665e5c4479, 0x674322d4f75edadd46debd5cd992f6ed],
        [0x198e9393920d483a7260bfb731fb5d25, 0xf1aa493335a9e71297e485b7aef312c2],
    ],
    [
        [0x12c85ea5db8c6deb4aab71808dcb408f, 0xe3d1e7690c43d37b4ce6cc0166fa7daa],
        [0x090689d0585ff075ec9e99ad690c3395, 0xbc4b313370b38ef355acdadcd122975b],
    ],
];

pub(super) fn generator_for(domain: &Domain) -> Option<PlainG2> {
    let number = |halves: [u128; 2]| {
        Uint::from_be_bytes(halves.map(u128::to_be_bytes).as_flattened()).unwrap_or(Uint::ZERO)
    };
    (domain == ALT_BN128.domain()).then(|| GENERATOR.map(|element| element.map(number)))
}

/// Contract 0x06: the sum of two points. The input is cut, or padded with zeros, to 128 bytes.
pub fn add(input: &[u8]) -> Result<[u8; G1_BYTES]> {
    let input = padded::<{ 2 * G1_BYTES }>(input);
    let (p, q) = input.split_at(G1_BYTES);
    Ok(write_g1(&read_g1(p)?.add(&read_g1(q)?)?))
}

/// Contract 0x07: a point times a number. The input is cut, or padded with zeros, to 96 bytes.
pub fn mul(input: &[u8]) -> Result<[u8; G1_BYTES]> {
    let input = padded::<{ G1_BYTES + 32 }>(input);
    let (p, scalar) = input.split_at(G1_BYTES);
    Ok(write_g1(&read_g1(p)?.mul(scalar)?))
}

/// Contract 0x08: the number 1 if the pairings of all the pairs multiply to 1, and else 0. Each
/// pair is a point of G1 and then one of G2.
pub fn pairing(input: &[u8]) -> Result<[u8; 32]> {
    let (pairs, []) = input.as_chunks::<PAIR_BYTES>() else {
        return Err(Error::InvalidParameter("the input's length is not a multiple of 192 bytes"));
    };
    let pairing = &Pairing::new(ALT_BN128.domain())?;
    let mut product = Gt::one(pairing);
    for batch in pairs.chunks(BATCH) {
        let mut points = [const { None }; BATCH];
        for (place, pair) in points.iter_mut().zip(batch) {
            let (p, q) = pair.split_at(G1_BYTES);
            *place = Some((read_g1(p)?, G2::from_bytes(pairing, q)?));
        }
        product = product.mul(&pairing.product(points.iter().flatten().map(|(p, q)| (p, q)))?)?;
    }
    let mut verdict = [0; 32];
    verdict[31] = product.is_one().is_true_vartime().into();
    Ok(verdict)
}

fn padded<const LEN: usize>(input: &[u8]) -> [u8; LEN] {
    core::array::from_fn(|index| input.get(index).copied().unwrap_or(0))
}

fn read_g1(bytes: &[u8]) -> Result<Point<impl CurveRef + use<>>> {
    let mut sec1 = [4; 1 + G1_BYTES];
    sec1[1..].copy_from_slice(bytes);
    Point::from_sec1(&ALT_BN128, if bytes == [0; G1_BYTES] { &[0] } else { &sec1 })
}

fn write_g1(point: &Point<impl CurveRef>) -> [u8; G1_BYTES] {
    padded(&point.to_sec1()[1..])
}
