//! The figures of Wenger and Hutter, "Exploring the Design Space of Prime Field vs. Binary Field
//! ECC-Hardware Implementations" (2011).

/// Table 1, prime then binary: cycles and lines of addition, multiplication, squaring, inversion.
pub const FIELD_OPERATIONS: [[(u64, usize); 4]; 2] = [
    [(64, 64), (329, 329), (190, 190), (46_560, 397)],
    [(38, 38), (265, 265), (45, 45), (14_611, 117)],
];

/// A row of Table 2: multiplication, signing and verification, each prime then binary.
pub type Row = [f64; 6];

pub const CYCLES: Row = [1_312_616., 399_635., 1_393_523., 494_983., 1_417_422., 892_124.];
pub const RAM_WORDS: Row = [100., 90., 112., 103., 174., 162.];
pub const PROGRAM_ENTRIES: Row = [1_207., 699., 1_662., 1_689., 1_519., 1_875.];
pub const CONSTANTS: Row = [61., 60., 100., 129., 100., 141.];
pub const CPU_AREA: Row = [4_041., 3_653., 4_049., 4_393., 4_066., 4_422.];
pub const PROGRAM_AREA: Row = [4_494., 2_683., 7_203., 7_432., 7_589., 8_031.];
pub const DATA_AREA: Row = [3_040., 2_963., 3_390., 3_412., 4_088., 4_160.];
pub const AREA: Row = [11_579., 9_301., 14_644., 15_293., 15_747., 16_618.];
pub const CPU_POWER: Row = [20.40, 19.99, 18.36, 18.48, 17.93, 20.38];
pub const PROGRAM_POWER: Row = [8.95, 4.01, 7.89, 8.22, 8.89, 8.16];
pub const POWER: Row = [41.37, 34.78, 39.54, 39.47, 40.55, 43.12];
pub const ENERGY: Row = [54.30, 13.90, 55.10, 19.53, 57.48, 38.47];

/// An earlier design: its name, whether its field is binary, its GE and its thousands of cycles.
pub type Related = (&'static str, bool, f64, f64);

/// Table 4.
pub const RELATED_MULTIPLIERS: [Related; 13] = [
    ("Auer", false, 24_750., 1_031.),
    ("Fürbass", false, 23_656., 500.),
    ("Wolkerstorfer", false, 23_818., 678.),
    ("Lee d=4 (163)", true, 15_356., 79.),
    ("Lee d=1 (163)", true, 12_506., 276.),
    ("Batina d=4 (163)", true, 14_816., 95.),
    ("Batina d=1 (163)", true, 13_104., 354.),
    ("Bock d=8 (163)", true, 16_247., 47.),
    ("Bock d=1 (163)", true, 10_392., 280.),
    ("Hein (163)", true, 11_904., 296.),
    ("Kumar (163)", true, 15_094., 430.),
    ("Kumar (193)", true, 17_723., 565.),
    ("Wolkerstorfer", true, 23_818., 426.),
];

/// Table 5.
pub const RELATED_SIGNERS: [Related; 3] = [
    ("Kern (160)", false, 18_247., 512.),
    ("Hutter", false, 19_115., 859.),
    ("Wenger 2010", false, 11_686., 1_377.),
];
