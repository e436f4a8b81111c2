//! Ed25519. SHA-512 is part of the scheme, and is measured with it.

#![no_std]
#![no_main]

ovalis_measured::eddsa!(ovalis::eddsa::Algorithm::ED25519, 32);
