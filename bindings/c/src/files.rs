//! Keys and curves in every format that the command reads and writes. It needs a heap.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use ovalis::curve::{Explicit, SubgroupPoint};
use ovalis::int::{MAX_BYTES, Uint};
use ovalis::{Policy, rsa};
use ovalis_keys::{self as keys, Algorithm, Encoding, Error, Format, Reader, Restrictions};
use ovalis_keys::{PrivateMaterial, PublicMaterial, moving_rsa_key};

use crate::arguments::{self, Output, give, input, required};
use crate::curve::Curve;
use crate::curve::run_time::Room;
use crate::flags::{Flags, OVALIS_COMPRESSED, OVALIS_EXPLICIT, OVALIS_LEGACY, OVALIS_UNRESTRICTED};
use crate::guard::guard;
use crate::last_error::note;
use crate::object::{Object, Place};
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::status::{Result, Status};
use crate::terms::Terms;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Library(error) => Self::of(error),
            Error::NeedsCurve(_) => Self::NeedsCurve,
            Error::NeedsPassword | Error::WrongPassword => Self::Password,
            Error::Unsupported(_) | Error::UnknownCurve { .. } => Self::Unsupported,
            _ => Self::InvalidInput,
        };
        note(status, error)
    }
}

fn reader(curve: Option<&'static Curve>) -> Reader {
    Reader::new().with_curve(curve.map(|curve| ovalis::Curve::from_static(curve.group())))
}

fn algorithm(curve: &'static Curve) -> Algorithm {
    Algorithm::on(ovalis::Curve::from_static(curve.group()))
}

/// The curve to put a key on. The reader has checked it against one that was given.
fn curve_for(algorithm: &Algorithm, given: Option<&'static Curve>) -> Result<&'static Curve> {
    let found = algorithm.curve().ok_or(Status::Internal)?;
    given.map(Curve::for_keys).or_else(|| Curve::in_catalog(found)).ok_or(Status::NeedsCurve)
}

/// # Safety
/// As for [`arguments::name`].
unsafe fn encoding(format: *const c_char, flags: u32) -> Result<Encoding> {
    // SAFETY: the caller's promise.
    let name = unsafe { arguments::name(format)? };
    let found = Format::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let mut encoding = Encoding::new(found.ok_or(Status::UnknownName)?.1);
    let flags = Flags::new(flags, OVALIS_COMPRESSED | OVALIS_EXPLICIT | OVALIS_UNRESTRICTED)?;
    encoding.compressed = flags.has(OVALIS_COMPRESSED);
    encoding.explicit = flags.has(OVALIS_EXPLICIT);
    Ok(encoding)
}

fn restrictions(key: &impl Object, flags: u32) -> Result<Restrictions> {
    Ok(if flags & OVALIS_UNRESTRICTED == 0 { *key.terms()?.get().0 } else { Restrictions::NONE })
}

/// The password, or `None` for a null pointer. An empty password is not `None`.
///
/// # Safety
/// As for [`input`].
unsafe fn password<'a>(data: *const u8, len: usize) -> Result<Option<&'a [u8]>> {
    // SAFETY: the caller's promise.
    Ok(Some(unsafe { input(data, len)? }).filter(|_| !data.is_null()))
}

/// The status for a writer's error. A writer fails only if the format does not fit the key or the
/// options.
fn misfit(error: Error) -> Status {
    match error {
        Error::Library(error) => error.into(),
        other => note(Status::InvalidParameter, other),
    }
}

/// Reads a key in any format that the command reads. `curve` may be NULL if the key is for RSA or
/// names a curve of the catalogue, and `password` if it has none. The key's `alg`, `use` and
/// `key_ops` bind every use, and one that they forbid gives `OVALIS_UNSUITABLE_KEY`. Flags:
/// `OVALIS_LEGACY`. Hosts only.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_load(
    key: *mut PrivateKey,
    curve: Option<&'static Curve>,
    flags: u32,
    data: *const u8,
    data_len: usize,
    password: *const u8,
    password_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Place::new(key)?.fill(|key| {
            let policy = Flags::new(flags, OVALIS_LEGACY)?.policy();
            let reader = match self::password(password, password_len)? {
                None => reader(curve),
                Some(password) => reader(curve).with_password(password),
            };
            let found = reader.private_key(input(data, data_len)?)?;
            match found.material() {
                PrivateMaterial::Rsa(rsa) => {
                    moving_rsa_key(|| key.put(None, (**rsa).clone().with_policy(policy)))
                }
                _ => key.decode(curve_for(&found.algorithm(), curve)?, policy, &found.to_bytes()?),
            }?;
            key.bind(Terms { file: Some((found.restrictions(), policy)) });
            Ok(())
        })
    })
}

/// The same for a public key, a certificate, or a private key's public half. Hosts only.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_load(
    key: *mut PublicKey,
    curve: Option<&'static Curve>,
    data: *const u8,
    data_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Place::new(key)?.fill(|key| {
            let found = reader(curve).public_key(input(data, data_len)?)?;
            match found.material() {
                PublicMaterial::Rsa(rsa) => key.put(None, (**rsa).clone()),
                _ => key.decode(curve_for(&found.algorithm(), curve)?, &found.to_bytes(false)?),
            }?;
            key.bind(Terms { file: Some((found.restrictions(), Policy::Modern)) });
            Ok(())
        })
    })
}

/// Makes in `storage` the curve of a parameter file, a key or a certificate. Hosts only.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_load(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    data: *const u8,
    data_len: usize,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(curve, || {
            // SAFETY: the contract.
            let found = keys::curves::read(unsafe { input(data, data_len)? })?;
            // SAFETY: the contract.
            let room = unsafe { Room::new((storage, storage_size, storage_len))? };
            let (numbers, bytes) = (found.parameters(), |value: Uint| value.to_be_bytes(MAX_BYTES));
            room.checked(&Explicit {
                form: numbers.form,
                modulus: &bytes(numbers.modulus),
                a: &bytes(numbers.a),
                b: &bytes(numbers.b),
                generator: &SubgroupPoint::generator(&found).to_sec1(),
                order: &bytes(numbers.order),
                cofactor: None,
            })
        })
    })
}

/// Writes a key in one of the command's formats, such as "pem", "der", "jwk" or "ssh". Text has no
/// final zero. A NULL `password` writes the key in the clear, and an empty one is an error. So is
/// a format that cannot say the key's restrictions. Flags: `OVALIS_COMPRESSED`, `OVALIS_EXPLICIT`,
/// `OVALIS_UNRESTRICTED`. Hosts only.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_encode(
    key: Option<&PrivateKey>,
    format: *const c_char,
    flags: u32,
    password: *const u8,
    password_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (out, mut encoding, password) = unsafe {
            let out = Output::new(out, out_size, out_len)?;
            (out, encoding(format, flags)?, self::password(password, password_len)?)
        };
        encoding.password = password.map(|password| password.to_vec().into());
        let key = required(key)?;
        let restrictions = restrictions(key, flags)?;
        let write = |key: keys::PrivateKey| {
            out.put(&key.with_restrictions(restrictions).encode(&encoding).map_err(misfit)?)
        };
        match key.get::<rsa::SecretKey>() {
            Ok(rsa) => moving_rsa_key(|| write(rsa.clone().into())),
            Err(_) => key.with_bytes(|bytes| {
                write(keys::PrivateKey::from_bytes(&algorithm(key.curve()?), bytes)?)
            }),
        }
    })
}

/// The same for a public key. Hosts only.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_encode(
    key: Option<&PublicKey>,
    format: *const c_char,
    flags: u32,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (out, encoding) =
            unsafe { (Output::new(out, out_size, out_len)?, encoding(format, flags)?) };
        let key = required(key)?;
        let restrictions = restrictions(key, flags)?;
        let key: keys::PublicKey = match key.get::<rsa::PublicKey>() {
            Ok(rsa) => rsa.clone().into(),
            Err(_) => key.with_bytes(Flags::new(0, 0)?, |bytes| {
                Ok(keys::PublicKey::from_bytes(&algorithm(key.curve()?), bytes)?)
            })?,
        };
        out.put(&key.with_restrictions(restrictions).encode(&encoding).map_err(misfit)?)
    })
}
