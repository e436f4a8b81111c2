//! Encrypting and decrypting, in any scheme.

use ovalis::front::{self, Operation};
use ovalis::{DecryptionKey, EncryptionKey, Policy};
use zeroize::Zeroize;

use crate::arguments::{Bytes, Output, input, required, versioned};
use crate::curve::Curve;
use crate::flags::{Flags, OVALIS_LEGACY};
use crate::guard::guard;
use crate::object::Object;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::random::{self, Random};
use crate::status::{Result, Status};

/// An ECIES dialect or an HPKE suite. They are at the end of this header.
pub struct Scheme(pub(crate) &'static (dyn Encryption + Sync));

/// It is a trait object so that a program links only the schemes that it names.
pub trait Encryption {
    fn encrypted_len(&self, job: &Job, key: &dyn EncryptionKey, len: usize) -> Result<usize>;

    /// Fills all of `out`.
    fn encrypt(
        &self,
        job: &Job,
        key: &dyn EncryptionKey,
        rng: &mut Random,
        plaintext: &[u8],
        out: &mut [u8],
    ) -> Result;

    /// Gives the plaintext, within the message.
    fn decrypt<'m>(
        &self,
        job: &Job,
        key: &dyn DecryptionKey,
        message: &'m mut [u8],
    ) -> Result<&'m mut [u8]>;
}

/// What both sides must agree on beside the scheme. One that the scheme has no use for is an error.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Inputs {
    /// `sizeof(ovalis_inputs)`.
    pub size: usize,
    /// Extra input to the KDF.
    pub info: Bytes,
    /// Extra input to the tag: ECIES's label, or HPKE's associated data.
    pub label: Bytes,
    /// For an ECIES dialect whose KDF takes one.
    pub salt: Bytes,
    /// For an ECIES dialect whose IV is agreed beforehand, which cannot do without it.
    pub iv: Bytes,
    /// Tink's key id, or NULL.
    pub key_id: *const u32,
    /// HPKE's pre-shared key, of at least 32 bytes.
    pub psk: Bytes,
    /// Its id.
    pub psk_id: Bytes,
}

/// The inputs once they are checked, with what the key adds.
pub struct Job<'a> {
    pub curve: &'a Curve,
    pub policy: Policy,
    pub inputs: front::Inputs<'a>,
}

impl<'a> Job<'a> {
    /// # Safety
    /// The contract.
    unsafe fn new(
        curve: &'a Curve,
        policy: Policy,
        inputs: *const Inputs,
        out: &Output,
    ) -> Result<Self> {
        let mut checked = front::Inputs::default();
        if !inputs.is_null() {
            // SAFETY: the caller's promise.
            unsafe {
                let Inputs { info, label, salt, iv, key_id, psk, psk_id, .. } = versioned(inputs)?;
                let mut parts: [&[u8]; 6] = [&[]; _];
                for (part, bytes) in parts.iter_mut().zip([info, label, salt, iv, psk, psk_id]) {
                    *part = out.apart(bytes.get()?)?;
                }
                let [info, label, salt, iv, psk, psk_id] = parts;
                (checked.info, checked.label, checked.salt, checked.iv) = (info, label, salt, iv);
                checked.psk = Some((psk, psk_id)).filter(|_| psk.len() + psk_id.len() > 0);
                checked.key_id = key_id.as_ref().copied();
            }
        }
        Ok(Self { curve, policy, inputs: checked })
    }
}

/// Encrypts to a key on a Weierstrass curve, Curve25519 or Curve448. `inputs` may be NULL. `out`
/// may overlap neither them nor the plaintext. Flags: `OVALIS_LEGACY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_encrypt(
    key: Option<&PublicKey>,
    scheme: Option<&Scheme>,
    inputs: *const Inputs,
    flags: u32,
    random: Option<&Random>,
    plaintext: *const u8,
    plaintext_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract, and nothing that is read overlaps the output.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (key, Scheme(scheme)) = (required(key)?, required(scheme)?);
        let job = Job::new(key.curve()?, Flags::new(flags, OVALIS_LEGACY)?.policy(), inputs, &out)?;
        let key = with_public_key!(key, |key| Ok(key.for_encryption(Operation::Encrypt)?))?;
        let plaintext = out.apart(input(plaintext, plaintext_len)?)?;
        let message = out.work(scheme.encrypted_len(&job, key, plaintext.len())?, None)?;
        let rng = &mut random::source(random)?;
        scheme.encrypt(&job, key, rng, plaintext, message).inspect_err(|_| message.zeroize())?;
        out.report(message.len());
        Ok(())
    })
}

/// Decrypts, however weak the scheme. `inputs` may be NULL. `out` needs room for the whole message,
/// and may be the message. It is given no plaintext unless the tag is right.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_decrypt(
    key: Option<&PrivateKey>,
    scheme: Option<&Scheme>,
    inputs: *const Inputs,
    message: *const u8,
    message_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract. The message is read only to be copied, and no input overlaps the output.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (key, Scheme(scheme)) = (required(key)?, required(scheme)?);
        let job = Job::new(key.curve()?, Policy::Legacy, inputs, &out)?;
        let key = with_private_key!(key, |key| Ok(key.for_decryption(Operation::Decrypt)?))?;
        let work = out.work(input(message, message_len)?.len(), Some(message))?;
        let plaintext = scheme.decrypt(&job, key, work)?;
        let (address, len) = (plaintext.as_ptr().addr(), plaintext.len());
        let start = work.as_mut_ptr();
        core::ptr::copy(start.with_addr(address), start, len);
        work.iter_mut().skip(len).for_each(Zeroize::zeroize);
        out.report(len);
        Ok(())
    })
}
