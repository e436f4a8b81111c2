//! The random bit generators of SP 800-90A.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;

use ovalis::drbg::{BlockCipher, CtrDrbg, HashDrbg, HmacDrbg, Mechanism, MinEntropy, Setup};
use ovalis::rand_core::TryRng;

use crate::arguments::{Bytes, input, required, versioned, zeroed};
use crate::flags::{Flags, OVALIS_LEGACY, OVALIS_NO_DERIVATION, OVALIS_PREDICTION_RESISTANCE};
use crate::guard::{guard, guard_secrets};
use crate::hash::{self, Hash};
use crate::private_key::ovalis_wipe;
use crate::random::{self, Random};
use crate::status::{Result, Status};

/// A seeded generator, for one thread at a time. It stays where it was started: a copy would repeat
/// its output, and so is empty. When done, call `ovalis_wipe` on it.
#[repr(C)]
pub struct Drbg {
    opaque: [MaybeUninit<u64>; 56],
}

/// How a generator is seeded. Zeros are the defaults.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Seeding {
    /// `sizeof(ovalis_seeding)`.
    pub size: usize,
    /// A noise source, each byte of which is a sample for the health tests of SP 800-90B. It is
    /// copied, and its context must last. On a host it may be NULL for the operating system, which
    /// then reseeds the generator before every request.
    pub source: *const Random,
    /// The min-entropy that a sample has been assessed to hold, in eighths of a bit, from 4 to 64.
    /// A source has no default.
    pub entropy_eighths: u32,
    /// The number of requests that one seed may serve. The default is 65,536.
    pub reseed_interval: u32,
    /// Bytes that set this generator apart, such as a serial number. They need not be secret.
    pub personalization: Bytes,
}

/// A generator of any mechanism and source.
trait Generator {
    fn generate(&mut self, out: &mut [u8], additional: &[u8]) -> ovalis::Result<()>;
    fn reseed(&mut self, additional: &[u8]) -> ovalis::Result<()>;
}

impl<M: Mechanism, S: TryRng> Generator for ovalis::drbg::Drbg<M, S> {
    fn generate(&mut self, out: &mut [u8], additional: &[u8]) -> ovalis::Result<()> {
        Self::generate(self, out, additional)
    }

    fn reseed(&mut self, additional: &[u8]) -> ovalis::Result<()> {
        Self::reseed(self, additional)
    }
}

#[repr(C)]
struct Seeded<G> {
    /// The object's own address, which is its mark.
    home: *mut Drbg,
    own: *mut dyn Generator,
    generator: G,
}

/// # Safety
/// `drbg` can be written.
#[inline(always)]
unsafe fn put<G: Generator + 'static>(drbg: *mut Drbg, generator: G) {
    const {
        assert!(size_of::<Seeded<G>>() <= size_of::<Drbg>());
        assert!(align_of::<Seeded<G>>() <= align_of::<Drbg>());
    }
    let seeded = drbg.cast::<Seeded<G>>();
    // SAFETY: it fits.
    unsafe { seeded.write(Seeded { home: drbg, own: &raw mut (*seeded).generator, generator }) }
}

/// # Safety
/// `drbg` is null, or an object to which nothing else refers.
unsafe fn generator<'a>(drbg: *mut Drbg) -> Result<&'a mut (dyn Generator + 'static)> {
    // SAFETY: the caller's promise, and only `put` writes an object's address into it.
    unsafe {
        let is_seeded = *required(drbg.cast::<*mut Drbg>().as_ref())? == drbg;
        is_seeded.then(|| &mut *(*drbg.cast::<Seeded<()>>()).own).ok_or(Status::Empty)
    }
}

/// Seeds the mechanism that `choose` gives for the flags, which may include `own_flags`.
///
/// # Safety
/// The contract.
#[inline(always)]
unsafe fn start<M: Mechanism + 'static>(
    drbg: *mut Drbg,
    (flags, own_flags): (u32, u32),
    seeding: *const Seeding,
    choose: impl FnOnce(Flags) -> Result<M>,
) -> Status {
    // SAFETY: the caller's promise.
    guard_secrets(|| unsafe {
        required((!drbg.is_null()).then_some(()))?;
        ovalis_wipe(drbg.cast(), size_of::<Drbg>());
        let flags = Flags::new(flags, OVALIS_LEGACY | OVALIS_PREDICTION_RESISTANCE | own_flags)?;
        let Seeding { source, entropy_eighths, reseed_interval, personalization, .. } =
            versioned(seeding)?;
        let mut setup = Setup::new(choose(flags)?)
            .with_policy(flags.policy())
            .with_personalization(personalization.get()?);
        if flags.has(OVALIS_PREDICTION_RESISTANCE) {
            setup = setup.with_prediction_resistance();
        } else if reseed_interval > 0 {
            setup = setup.with_reseed_interval(reseed_interval);
        }
        #[cfg(not(target_os = "none"))]
        if source.is_null() {
            put(drbg, setup.seed_from_os()?);
            return Ok(());
        }
        let source = random::source(source.as_ref())?;
        let entropy = MinEntropy::from_eighths(entropy_eighths.try_into().unwrap_or(0))?;
        put(drbg, setup.seed_from(source, entropy)?);
        Ok(())
    })
}

/// Starts HMAC_DRBG. A source that fails, or fails a health test, gives `OVALIS_RANDOMNESS`, now or
/// later. Flags: `OVALIS_PREDICTION_RESISTANCE`, `OVALIS_LEGACY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_start_hmac(
    drbg: *mut Drbg,
    hash: Option<&Hash>,
    flags: u32,
    seeding: *const Seeding,
) -> Status {
    // SAFETY: the contract.
    unsafe { start(drbg, (flags, 0), seeding, |_| Ok(HmacDrbg::new(hash::named(hash)?.0))) }
}

/// The same for Hash_DRBG.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_start_hash(
    drbg: *mut Drbg,
    hash: Option<&Hash>,
    flags: u32,
    seeding: *const Seeding,
) -> Status {
    // SAFETY: the contract.
    unsafe { start(drbg, (flags, 0), seeding, |_| Ok(HashDrbg::new(hash::named(hash)?.0))) }
}

/// The same for CTR_DRBG. It also takes `OVALIS_NO_DERIVATION`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_start_ctr(
    drbg: *mut Drbg,
    cipher: Option<&Cipher>,
    flags: u32,
    seeding: *const Seeding,
) -> Status {
    let choose = |flags: Flags| {
        let &Cipher(cipher) = required(cipher)?;
        Ok(match flags.has(OVALIS_NO_DERIVATION) {
            true => CtrDrbg::without_derivation(cipher),
            false => CtrDrbg::new(cipher),
        })
    };
    // SAFETY: the contract.
    unsafe { start(drbg, (flags, OVALIS_NO_DERIVATION), seeding, choose) }
}

/// A block cipher for CTR_DRBG.
pub struct Cipher(BlockCipher);

/// AES-128.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_cipher_aes_128() -> &'static Cipher {
    &Cipher(BlockCipher::AES_128)
}

/// AES-192.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_cipher_aes_192() -> &'static Cipher {
    &Cipher(BlockCipher::AES_192)
}

/// AES-256.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_cipher_aes_256() -> &'static Cipher {
    &Cipher(BlockCipher::AES_256)
}

/// Triple DES, which needs `OVALIS_LEGACY`.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_cipher_des_ede3() -> &'static Cipher {
    &Cipher(BlockCipher::DES_EDE3)
}

/// Fills all of `out`, which must not overlap the additional input. On failure it holds no output.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_generate(
    drbg: *mut Drbg,
    additional: *const u8,
    additional_len: usize,
    out: *mut u8,
    out_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let additional = input(additional, additional_len)?;
        let out = zeroed(out, out_len, &[additional])?;
        Ok(generator(drbg)?.generate(out, additional)?)
    })
}

/// Takes fresh entropy now. If that fails, nothing is generated until a reseed succeeds.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_reseed(
    drbg: *mut Drbg,
    additional: *const u8,
    additional_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe { Ok(generator(drbg)?.reseed(input(additional, additional_len)?)?) })
}

/// A generator as a source of randomness: `ovalis_random random = {ovalis_drbg_fill, &drbg}`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_drbg_fill(drbg: *mut c_void, out: *mut u8, len: usize) -> c_int {
    // SAFETY: the contract.
    unsafe { ovalis_drbg_generate(drbg.cast(), core::ptr::null(), 0, out, len) as c_int }
}
