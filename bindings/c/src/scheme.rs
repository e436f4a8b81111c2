//! The encryption schemes, under the command's names.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use ovalis::ecies::Dialect;
use ovalis::front::{Algorithm, hpke_suite};
use ovalis::{Cipher, DecryptionKey, EncryptionKey, Hash};
use ovalis_names::fold;

use crate::arguments::{self, give};
use crate::curve::Curve;
use crate::encryption::{Encryption, Job, Scheme};
use crate::guard::guard;
use crate::random::Random;
use crate::status::{Result, Status};

const HPKE_TAG_LEN: usize = 16;

impl Encryption for Dialect {
    fn encrypted_len(&self, job: &Job, key: &dyn EncryptionKey, len: usize) -> Result<usize> {
        Ok(job.inputs.ecies(self)?.encrypted_len(key, len)?)
    }

    fn encrypt(
        &self,
        job: &Job,
        key: &dyn EncryptionKey,
        rng: &mut Random,
        plaintext: &[u8],
        out: &mut [u8],
    ) -> Result {
        Ok(job
            .inputs
            .ecies(self)?
            .with_policy(job.policy)
            .encrypt_into(key, plaintext, out, rng)
            .map(drop)?)
    }

    fn decrypt<'m>(
        &self,
        job: &Job,
        key: &dyn DecryptionKey,
        message: &'m mut [u8],
    ) -> Result<&'m mut [u8]> {
        Ok(job.inputs.ecies(self)?.decrypt_in_place(key, message)?)
    }
}

/// HPKE, as `enc || ciphertext || tag`, with the KDF and the AEAD for a curve.
struct Suite(fn(&Curve) -> (Hash, Cipher));

impl Encryption for Suite {
    fn encrypted_len(&self, job: &Job, _: &dyn EncryptionKey, len: usize) -> Result<usize> {
        let field = job.curve.domain().field_bytes();
        let is_bare = matches!(job.curve.algorithm(), Algorithm::Xdh(_));
        let enc = if is_bare { field } else { 1 + 2 * field };
        Ok(enc + len + HPKE_TAG_LEN)
    }

    fn encrypt(
        &self,
        job: &Job,
        key: &dyn EncryptionKey,
        rng: &mut Random,
        plaintext: &[u8],
        out: &mut [u8],
    ) -> Result {
        let (hpke, label) = (job.inputs.hpke(self.0(job.curve))?, job.inputs.label);
        let (enc, mut sender) = hpke.sender(key, None, rng)?;
        out.iter_mut().zip(enc.iter().chain(plaintext)).for_each(|(out, byte)| *out = *byte);
        let sealed =
            out.get_mut(enc.len()..).and_then(<[u8]>::split_last_chunk_mut::<HPKE_TAG_LEN>);
        let (data, tag) = sealed.ok_or(Status::Internal)?;
        *tag = sender.seal_in_place(label, data)?;
        Ok(())
    }

    fn decrypt<'m>(
        &self,
        job: &Job,
        key: &dyn DecryptionKey,
        message: &'m mut [u8],
    ) -> Result<&'m mut [u8]> {
        let (hpke, label) = (job.inputs.hpke(self.0(job.curve))?, job.inputs.label);
        Ok(hpke.decrypt_in_place(key, None, label, message)?)
    }
}

macro_rules! schemes {
    ($($function:ident $scheme:expr,)*) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $function() -> &'static Scheme {
                &Scheme(&$scheme)
            }
        )*

        const ALL: &[(&str, extern "C" fn() -> &'static Scheme)] =
            &[$((stringify!($function), $function)),*];
    };
}

macro_rules! suite {
    ($hash:ident $cipher:ident) => {
        Suite(|_| (Hash::$hash, Cipher::$cipher))
    };
}

schemes! {
    ovalis_scheme_modern Dialect::MODERN,
    ovalis_scheme_java_card Dialect::JAVA_CARD,
    ovalis_scheme_x963 Dialect::X963,
    ovalis_scheme_x963_sha1 Dialect::X963_SHA1,
    ovalis_scheme_sec1 Dialect::SEC1,
    ovalis_scheme_sec1_aes_cbc Dialect::SEC1_AES_CBC,
    ovalis_scheme_ieee_1363a Dialect::IEEE_1363A,
    ovalis_scheme_iso_18033_2 Dialect::ISO_18033_2,
    ovalis_scheme_bc Dialect::BC,
    ovalis_scheme_bc_sha256 Dialect::BC_SHA256,
    ovalis_scheme_bc_sha256_mac128 Dialect::BC_SHA256_MAC128,
    ovalis_scheme_bc_aes_cbc Dialect::BC_AES_CBC,
    ovalis_scheme_bc_sha256_aes_cbc Dialect::BC_SHA256_AES_CBC,
    ovalis_scheme_botan Dialect::BOTAN,
    ovalis_scheme_botan_single_hash Dialect::BOTAN_SINGLE_HASH,
    ovalis_scheme_botan_kdf1_sha1 Dialect::BOTAN_KDF1_SHA1,
    ovalis_scheme_cryptopp Dialect::CRYPTOPP,
    ovalis_scheme_cryptopp_p1363 Dialect::CRYPTOPP_P1363,
    ovalis_scheme_apple Dialect::APPLE,
    ovalis_scheme_apple_zero_iv Dialect::APPLE_ZERO_IV,
    ovalis_scheme_geth Dialect::GETH,
    ovalis_scheme_eciespy Dialect::ECIESPY,
    ovalis_scheme_tink Dialect::TINK,
    ovalis_scheme_tink_ctr_hmac Dialect::TINK_CTR_HMAC,
    ovalis_scheme_suci_a Dialect::SUCI_A,
    ovalis_scheme_suci_b Dialect::SUCI_B,
    ovalis_scheme_ieee_1609_2 Dialect::IEEE_1609_2,
    ovalis_scheme_hpke Suite(|curve| hpke_suite(curve.domain().strength())),
    ovalis_scheme_hpke_sha256_aes_128_gcm suite!(SHA256 AES_128_GCM),
    ovalis_scheme_hpke_sha256_aes_256_gcm suite!(SHA256 AES_256_GCM),
    ovalis_scheme_hpke_sha256_chacha20_poly1305 suite!(SHA256 CHACHA20_POLY1305),
    ovalis_scheme_hpke_sha384_aes_128_gcm suite!(SHA384 AES_128_GCM),
    ovalis_scheme_hpke_sha384_aes_256_gcm suite!(SHA384 AES_256_GCM),
    ovalis_scheme_hpke_sha384_chacha20_poly1305 suite!(SHA384 CHACHA20_POLY1305),
    ovalis_scheme_hpke_sha512_aes_128_gcm suite!(SHA512 AES_128_GCM),
    ovalis_scheme_hpke_sha512_aes_256_gcm suite!(SHA512 AES_256_GCM),
    ovalis_scheme_hpke_sha512_chacha20_poly1305 suite!(SHA512 CHACHA20_POLY1305),
}

/// Finds a scheme by its name. Case and punctuation do not matter. It links them all.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_scheme_named(
    scheme: Option<&mut MaybeUninit<*const Scheme>>,
    name: *const c_char,
) -> Status {
    guard(|| {
        give(scheme, || {
            // SAFETY: the contract.
            let name = unsafe { arguments::name(name)? };
            let wanted = || fold("ovalis_scheme").chain(fold(name));
            let found = ALL.iter().find(|(function, _)| fold(function).eq(wanted()));
            found.map(|(_, get)| get()).ok_or(Status::UnknownName)
        })
    })
}
