//! X448, for the trace check.

#![no_std]
#![no_main]

ovalis_measured::xdh!(ovalis::xdh::Algorithm::X448, 56);
