//! Ovalis against itself: what a second thread and a multi-scalar multiplication gain.

use std::hint::black_box;
use std::time::Instant;

use ovalis::{Curve, Point, SecretKey};

use crate::report::Row;
use crate::timing::{Runner, quartiles, race};

/// A row's algorithm and operation, and the function that measures it in so many rounds.
pub type Gain = (&'static str, &'static str, fn(&Curve, usize) -> Row);

pub const ALL: [Gain; 4] = [
    ("P-256", "sum-of-64", sum_of_64),
    ("brainpoolP384r1", "sum-of-64", sum_of_64),
    ("secp256k1", "sum-of-64", sum_of_64),
    ("brainpoolP256r1", "2-threads", two_threads),
];

fn sum_of_64(curve: &Curve, rounds: usize) -> Row {
    let key = || SecretKey::generate(curve).unwrap();
    let owned: Vec<_> = (0..64).map(|_| (key().to_bytes(), key().public_key().unwrap())).collect();
    let terms: Vec<_> = owned.iter().map(|(scalar, key)| (&scalar[..], key.point())).collect();
    let together = || Point::sum_vartime(curve, black_box(&terms)).unwrap().to_sec1();
    let apart = || {
        let products = terms.iter().map(|(scalar, point)| point.mul(scalar).unwrap());
        products.reduce(|sum, product| sum.add(&product).unwrap()).unwrap().to_sec1()
    };
    let expected = apart();
    let mut ours = Runner::new("ovalis", |_| assert_eq!(together(), expected));
    let mut rival = [Runner::new("one product at a time", |_| assert_eq!(apart(), expected))];
    race(std::slice::from_mut(&mut ours), &mut rival, rounds);
    Row::new("", "", &ours, &rival)
}

/// Signs and verifies with one shared key. This row alone is in wall-clock time.
fn two_threads(curve: &Curve, rounds: usize) -> Row {
    const CALLS: u32 = 400;
    let key = SecretKey::generate(curve).unwrap();
    let public = key.public_key().unwrap();
    let work = || (0..CALLS).for_each(|_| public.verify(b"", &key.sign(b"").unwrap()).unwrap());
    let time = |threads: u32| {
        let start = Instant::now();
        std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
        start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS * threads)
    };
    let (one, two): (Vec<f64>, Vec<f64>) = (0..rounds).map(|_| (time(1), time(2))).unzip();
    let ratios: Vec<f64> = one.iter().zip(&two).map(|(one, two)| one / two).collect();
    Row {
        ovalis_us: quartiles(&two)[1],
        peers_us: vec![("one thread", quartiles(&one)[1])],
        ratio: quartiles(&ratios),
        ..Row::default()
    }
}
