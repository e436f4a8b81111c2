//! What cards hold and return: TLV templates, and certificates of both kinds.
#![no_main]

use ovalis_keys::{Bare, Certificate, Checks, Reader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let (Ok(found), Ok(certificate)) =
        (Reader::new().key(data, Bare::Public), Certificate::read(data))
    {
        let _ = certificate.verify(&found, &Checks::default());
    }
    // The same bytes inside a sound template, so that mutations reach its fields.
    let len = (data.len() as u16).to_be_bytes();
    let _ = Reader::new().inspect(&[&[0x7f, 0x49, 0x82], &len[..], data].concat());
});
