//! The fused routines for twisted Edwards curves with a = -1 or a = 1. Each gives the same field
//! elements as the library's formula.
//!
//! The state is (E, G, H, F), the sums that end a formula.

use super::{Formula, Routine, Value};

pub const MINUS_ONE: [Routine; 3] = [
    Routine { name: "EdwardsDoubleMinusOne", formula: double::<true> },
    Routine { name: "EdwardsAddMinusOne", formula: add_minus_one::<3> },
    Routine { name: "EdwardsAddProjectiveMinusOne", formula: add_minus_one::<4> },
];

pub const ONE: [Routine; 3] = [
    Routine { name: "EdwardsDoubleOne", formula: double::<false> },
    Routine { name: "EdwardsAddOne", formula: add_one::<3> },
    Routine { name: "EdwardsAddProjectiveOne", formula: add_one::<4> },
];

/// 3M + 4S.
fn double<const IS_MINUS_ONE: bool>(k: &mut Formula) {
    let [e, g, h, f] = k.state();
    let (x, y, z) = (k.mul(e, f), k.mul(g, h), k.mul(f, g));
    let both = k.add(x, y);
    let (xx, yy) = (k.square(x), k.square(y));
    let zz = k.square(z);
    let [sum, difference] =
        sum_and_difference(k, if IS_MINUS_ONE { [h, g] } else { [g, h] }, yy, xx);
    let square = k.square(both);
    let zz2 = k.add(zz, zz);
    let f3 = k.sub(zz2, if IS_MINUS_ONE { difference } else { sum });
    k.set(f, f3);
    let e3 = k.sub(square, sum);
    k.set(e, e3);
}

/// Sets G and F to D + C and D - C, for C = T t2 and D = Z z2. An entry of three has z2 = 1.
fn denominators(k: &mut Formula, [e, g, h, f]: [Value; 4], entry: &[Value]) {
    let (t, z) = (k.mul(e, h), k.mul(f, g));
    let c = k.mul(t, entry[2]);
    let d = entry.get(3).map_or(z, |&z2| k.mul(z, z2));
    sum_and_difference(k, [g, f], d, c);
}

fn sum_and_difference(k: &mut Formula, targets: [Value; 2], a: Value, b: Value) -> [Value; 2] {
    let sum = k.add(a, b);
    k.set(targets[0], sum);
    let difference = k.sub(a, b);
    k.set(targets[1], difference);
    [sum, difference]
}

/// 7M, or 8M with a projective entry.
fn add_minus_one<const K: usize>(k: &mut Formula) {
    let (state @ [e, g, h, f], entry) = (k.state(), k.operand::<K>());
    let (x, y) = (k.mul(e, f), k.mul(g, h));
    let (plus, minus) = (k.add(y, x), k.sub(y, x));
    denominators(k, state, &entry);
    let (b, a) = (k.mul(plus, entry[0]), k.mul(minus, entry[1]));
    sum_and_difference(k, [h, e], b, a);
}

/// 8M, or 9M with a projective entry.
fn add_one<const K: usize>(k: &mut Formula) {
    let (state @ [e, g, h, f], entry) = (k.state(), k.operand::<K>());
    let (x, y) = (k.mul(e, f), k.mul(g, h));
    denominators(k, state, &entry);
    let (first, second) = (k.add(x, y), k.add(entry[0], entry[1]));
    let (a, b) = (k.mul(x, entry[0]), k.mul(y, entry[1]));
    let [squares, _] = sum_and_difference(k, [e, h], b, a);
    let all = k.mul(first, second);
    let e3 = k.sub(all, squares);
    k.set(e, e3);
}
