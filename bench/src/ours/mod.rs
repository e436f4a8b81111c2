//! Ovalis as users get it: the default build, its everyday calls, and all input validated.

mod ec;
pub mod gains;
mod limit;
mod okp;
mod rsa;

use ovalis::{eddsa, xdh};

use crate::compare::Subject;

pub fn subjects() -> Vec<Subject> {
    let curves = [
        "brainpoolP256r1",
        "brainpoolP384r1",
        "brainpoolP512r1",
        "P-192",
        "P-224",
        "P-256",
        "P-384",
        "P-521",
        "secp256k1",
    ];
    let mut all: Vec<Subject> = curves.into_iter().map(ec::named).collect();
    all.extend(eddsa::Algorithm::ALL.iter().copied().map(okp::signatures));
    all.extend(xdh::Algorithm::ALL.iter().copied().map(okp::agreement));
    let binary =
        ["B-163", "K-163", "B-233", "K-233", "B-283", "K-283", "B-409", "K-409", "B-571", "K-571"];
    all.extend(binary.map(ec::named));
    all.extend([2048, 3072, 4096].map(rsa::sized));
    all.extend(["brainpoolP256r1", "brainpoolP384r1"].map(ec::from_parameters));
    all
}
