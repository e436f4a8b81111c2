//! X25519 under the hardened setting, for the trace check.

#![no_std]
#![no_main]

use ovalis::xdh::Algorithm;
use ovalis_measured::HARDENING;

ovalis_measured::xdh!(Algorithm::X25519.with_hardening(HARDENING), 32);
