//! P-256 under the hardened setting.

#![no_std]
#![no_main]

use ovalis::CurveRef;
use ovalis::catalog::fixed::P256;
use ovalis_measured::HARDENING;

ovalis_measured::ecdsa_and_ecdh!(P256.harden(HARDENING), 32, 32);
