//! Checks the signature on an update in flash, and makes a device key from the chip's random
//! generator. The green LED shows success, and the red one any failure.

#![no_std]
#![no_main]

mod chip;

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use ovalis::catalog::fixed::P256;
use ovalis::drbg::{HmacDrbg, MinEntropy, Setup};
use ovalis::ecdsa::Signature;
use ovalis::{Error, Hash, Policy, PublicKey, Result, SecretKey};

use crate::chip::{Led, Noise, light};

const VENDOR_KEY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vendor.key"));

/// The update's length as 32 bits, little-endian; its signature as r || s; then the update.
const SLOT: (usize, usize) = (0x0802_0000, 384 * 1024);

/// The public half of the device's key, where a debugger can read it.
#[unsafe(no_mangle)]
static DEVICE_KEY: [AtomicU8; 65] = [const { AtomicU8::new(0) }; 65];

fn check_update() -> Result<()> {
    // SAFETY: the slot is in flash, and nothing writes it while this program runs.
    let slot = unsafe { core::slice::from_raw_parts(SLOT.0 as *const u8, SLOT.1) };
    let parts = || {
        let (len, rest) = slot.split_first_chunk()?;
        let (signature, rest) = rest.split_at_checked(64)?;
        Some((signature, rest.get(..u32::from_le_bytes(*len) as usize)?))
    };
    let (signature, update) = parts().ok_or(Error::BufferTooSmall)?;
    let key = PublicKey::from_sec1_uncompressed(P256, VENDOR_KEY)?;
    key.verify_prehashed(&Hash::SHA256.digest(update), &Signature::from_raw(P256, signature)?)
}

fn make_device_key() -> Result<()> {
    // A cautious four bits in each byte. Use the figure from your own assessment of the source.
    let entropy = MinEntropy::from_eighths(32)?;
    let mut rng = Setup::new(HmacDrbg::new(Hash::SHA256)).seed_from(Noise::start()?, entropy)?;
    let public = SecretKey::generate_with(P256, &mut rng, Policy::Modern)?.public_key()?.to_sec1();
    DEVICE_KEY.iter().zip(&*public).for_each(|(out, &byte)| out.store(byte, Relaxed));
    Ok(())
}

fn finish(led: Led) -> ! {
    light(led);
    loop {
        core::hint::spin_loop();
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    finish(
        check_update()
            .and_then(|()| ovalis::scrubbed(make_device_key))
            .map_or(Led::Red, |()| Led::Green),
    )
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    finish(Led::Red)
}
