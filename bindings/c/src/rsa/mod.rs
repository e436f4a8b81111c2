//! RSA. It has calls of its own, so that firmware links it only if it names it, and keys of its own, so
//! that firmware's other keys stay small. On a host those are the ordinary keys.

mod der;
mod keys;
mod operations;
