//! Bare points and scalars in any armour. A point that is read is on the curve.
#![no_main]

use ovalis::Point;
use ovalis_keys::{Bare, Reader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((party, bytes)) = ovalis_fuzz::party_and_rest(data) else { return };
    let reader = Reader::new().with_curve(party.curve.clone());
    let _ = reader.key(bytes, Bare::Either);
    if let Ok(point) = reader.point(bytes) {
        // Decompressing solves the curve's equation.
        let again =
            Point::from_sec1(party.curve.clone(), &point.to_sec1_compressed().unwrap()).unwrap();
        assert_eq!(again.to_sec1(), point.to_sec1());
    }
});
