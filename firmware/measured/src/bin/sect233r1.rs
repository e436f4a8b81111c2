//! ECDSA and ECDH on sect233r1.

#![no_std]
#![no_main]

ovalis_measured::ecdsa_and_ecdh!(&ovalis::catalog::B233, 30, 30);
