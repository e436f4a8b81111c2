//! RSA keys as PKCS #1 writes them (RFC 8017, appendix A.1): a sequence of integers. It needs no heap.

use der::asn1::{AnyRef, UintRef};
use der::{Decode, Encode, Header, Length, Reader, SliceReader, SliceWriter, Tag, Tagged};
use ovalis::rsa;

use super::keys::{RsaPrivateKey, RsaPublicKey, fill, material, moving_rsa_key};
use crate::arguments::{Output, input, required};
use crate::guard::guard;
use crate::object::Object;
use crate::status::{Result, Status};

fn read<const COUNT: usize>(bytes: &[u8]) -> Result<[&[u8]; COUNT]> {
    let read = || -> der::Result<_> {
        let sequence = AnyRef::from_der(bytes)?;
        sequence.tag().assert_eq(Tag::Sequence)?;
        let (mut reader, mut numbers) = (SliceReader::new(sequence.value())?, [&[][..]; COUNT]);
        for number in &mut numbers {
            *number = reader.decode::<UintRef>()?.as_bytes();
        }
        reader.finish().map(|()| numbers)
    };
    read().map_err(|_| Status::InvalidInput)
}

/// The length of each number, without its leading zeros, shows in the result's and in the time.
///
/// # Safety
/// The numbers do not overlap the output.
unsafe fn write(out: &Output, numbers: &[&[u8]]) -> Result {
    let integers = || numbers.iter().map(|number| UintRef::new(number));
    let measure = || -> der::Result<_> {
        let len =
            integers().try_fold(Length::ZERO, |sum, integer| sum + integer?.encoded_len()?)?;
        let header = Header::new(Tag::Sequence, len);
        Ok((header, usize::try_from((header.encoded_len()? + len)?)?))
    };
    let (header, len) = measure().map_err(|_| Status::Internal)?;
    // SAFETY: the caller's promise.
    let writer = &mut SliceWriter::new(unsafe { out.work(len, None)? });
    (header.encode(writer))
        .and_then(|()| integers().try_for_each(|integer| integer?.encode(writer)))
        .map_err(|_| Status::Internal)?;
    out.report(len);
    Ok(())
}

/// This form cannot say a key's restrictions, so writing a key that has some would lose them.
fn unrestricted<K: 'static>(key: &impl Object) -> Result<&K> {
    let is_free = *key.terms()?.get().0 == ovalis::front::Restrictions::NONE;
    material(key).and_then(|key| is_free.then_some(key).ok_or(Status::InvalidParameter))
}

/// Takes PKCS #1's `RSAPublicKey` in strict DER, as PSA and MCUboot keep it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_public_key_from_der(
    key: *mut RsaPublicKey,
    key_size: usize,
    der: *const u8,
    der_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        fill(key, key_size, |key| {
            let [n, e] = read(input(der, der_len)?)?;
            key.put_numbers(n, e)
        })
    }
}

/// The reverse. It refuses a key that has restrictions from a file.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_public_key_to_der(
    key: Option<&RsaPublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract, and the numbers are copies.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let key: &rsa::PublicKey = unrestricted(required(key)?)?;
        write(&out, &[&key.modulus(), &key.exponent()])
    })
}

/// Takes PKCS #1's `RSAPrivateKey` with two primes, in strict DER. It checks n, e, d, p and q against
/// each other, and computes the other three again. Flags: `OVALIS_LEGACY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_from_der(
    key: *mut RsaPrivateKey,
    key_size: usize,
    flags: u32,
    der: *const u8,
    der_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        fill(key, key_size, |key| {
            let [[0], n, e, d, p, q, _, _, _] = read(input(der, der_len)?)? else {
                return Err(Status::InvalidInput);
            };
            key.put_rsa(
                flags,
                #[inline(always)]
                |_| rsa::SecretKey::new(rsa::PublicKey::new(n, e)?, d, p, q),
            )
        })
    }
}

/// The reverse, in the clear. It refuses a key that has restrictions from a file.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_to_der(
    key: Option<&RsaPrivateKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract, and the numbers are copies.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let key: &rsa::SecretKey = unrestricted(required(key)?)?;
        let (n, e) = (key.public_key().modulus(), key.public_key().exponent());
        moving_rsa_key(|| {
            let rsa::Components { d, p, q, dp, dq, q_inverse, .. } = &key.components();
            write(&out, &[&[0], &n, &e, d, p, q, dp, dq, q_inverse])
        })
    })
}
