//! Builds, simulates, synthesises and measures the Ovalis ECC processors.

pub mod cells;
pub mod chart;
pub mod design;
pub mod gates;
pub mod measure;
pub mod oracle;
mod paper;
pub mod power;
pub mod records;
pub mod simulator;
pub mod synthesis;
pub mod tables;
pub mod tools;
