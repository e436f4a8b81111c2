//! X25519.

#![no_std]
#![no_main]

ovalis_measured::xdh!(ovalis::xdh::Algorithm::X25519, 32);
