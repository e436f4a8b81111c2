//! Chooses a number system for a curve.

use ovalis::curve::Domain;
use ovalis::field::{Amns, AmnsSystem};
use ovalis::int::{MAX_BYTES, Word};
use ovalis::{Error, Result};
use ovalis_amns::{Request, System, find};

use crate::job::Job;

/// The numbers of coefficients that the formulas are compiled for.
const SIZES: [usize; 7] =
    if Word::BITS == 64 { [3, 4, 5, 6, 8, 10, 12] } else { [6, 9, 13, 16, 20, 27, 34] };

/// The additions that an element must be able to go through before it is reduced. With none, the
/// extra reductions cost more than another coefficient would.
const HEAD_ROOM: u32 = 1;

/// A bit mask of the entries of `SIZES` that Edwards curves are compiled for. They get only a few,
/// since each lengthens the build.
const EDWARDS_SIZES: u8 = 0b1010100;

pub fn run<J: Job>(domain: &Domain, job: J) -> Result<J::Output> {
    let modulus = domain.parameters().modulus.to_be_bytes(MAX_BYTES);
    let sizes = (0..SIZES.len()).filter(|&place| has_size::<J>(place)).map(|place| SIZES[place]);
    let system = system(&modulus, sizes).ok_or(Error::Unsupported("a prime with no short AMNS"))?;
    let (gamma, basis) = (&system.gamma(), &system.basis());
    let parameters = AmnsSystem { modulus: &modulus, gamma, lambda: system.lambda(), basis };
    macro_rules! at_its_size {
        ($($place:literal)*) => {
            $(if const { has_size::<J>($place) } {
                if system.n() == SIZES[$place] {
                    return job.run(Amns::<{ SIZES[$place] }>::new(&parameters)?, domain);
                }
            })*
        };
    }
    at_its_size!(0 1 2 3 4 5 6);
    unreachable!("the system has one of the sizes")
}

const fn has_size<J: Job>(place: usize) -> bool {
    !J::IS_EDWARDS || EDWARDS_SIZES >> place & 1 == 1
}

fn system(prime: &[u8], mut sizes: impl Iterator<Item = usize>) -> Option<System> {
    let mut request = Request::default();
    (request.word_bits, request.head_room) = (Word::BITS, HEAD_ROOM);
    let mut system = find(prime, &request).ok()?;
    loop {
        request.min_n = sizes.find(|&size| size >= system.n())?;
        if request.min_n != system.n() {
            system = find(prime, &request).ok()?;
        }
        if request.min_n == system.n() {
            return Some(system);
        }
    }
}
