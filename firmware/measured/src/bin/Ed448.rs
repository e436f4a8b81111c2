//! Ed448, for the trace check.

#![no_std]
#![no_main]

ovalis_measured::eddsa!(ovalis::eddsa::Algorithm::ED448, 57);
