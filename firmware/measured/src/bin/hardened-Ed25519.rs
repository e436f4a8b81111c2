//! Ed25519 under the hardened setting, for the trace check.

#![no_std]
#![no_main]

use ovalis::eddsa::Algorithm;
use ovalis_measured::HARDENING;

ovalis_measured::eddsa!(Algorithm::ED25519.with_hardening(HARDENING), 32);
