//! Curve files. A curve that is read survives being written.
#![no_main]

use ovalis_keys::{Encoding, Format, curves};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A suggestion compares the name with every known one, which costs more than reading a file.
    if let (..=40, Ok(name)) = (data.len(), str::from_utf8(data)) {
        let _ = curves::named(name);
    }
    if let Ok(curve) = curves::read(data)
        && let Ok(der) = curves::encode(&curve, &Encoding::new(Format::Der))
    {
        assert_eq!(curves::read(&der).unwrap(), curve);
    }
});
