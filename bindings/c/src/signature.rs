//! The encodings of an ECDSA signature. They are values, so that DER is linked only if it is named.

use ovalis::front::SignatureFormat as Format;

/// How an ECDSA signature is written. EdDSA and RSA have one form, and ignore this.
pub struct SignatureFormat(pub(crate) &'static [Format]);

/// cbindgen:ignore
const DER: Format = if cfg!(without_signing) { Format::DER.for_verifying() } else { Format::DER };

/// `SEQUENCE { r INTEGER, s INTEGER }` in strict DER.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_der() -> &'static SignatureFormat {
    &SignatureFormat(&[DER])
}

/// `r || s`, each as long as the order, as most cards return it.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_raw() -> &'static SignatureFormat {
    &SignatureFormat(&[Format::RAW])
}

/// For verifying only: either of the two. Bytes that read as both are tried as both.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_signature_any() -> &'static SignatureFormat {
    &SignatureFormat(&[DER, Format::RAW])
}
