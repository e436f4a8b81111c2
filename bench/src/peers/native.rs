//! The C and C++ peers, through the interface in `peers/peer.h`.

use std::ffi::{CString, c_char, c_int, c_void};

#[cfg(feature = "aws-lc")]
use aws_lc_sys as _;

use crate::contender::{Algorithm, Check, Compute, Contender, Setup};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bytes(*const u8, usize);

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.as_ptr(), bytes.len())
    }
}

#[repr(C)]
pub struct NativeSetup {
    algorithm: Algorithm,
    name: *const c_char,
    hash_len: usize,
    secret_key: Bytes,
    public_key: Bytes,
}

type NativeCompute = extern "C" fn(*mut c_void, Bytes, *mut u8) -> usize;

#[repr(C)]
struct Peer {
    open: extern "C" fn(&'static NativeSetup) -> *mut c_void,
    sign: Option<NativeCompute>,
    verify: Option<extern "C" fn(*mut c_void, Bytes, Bytes, Bytes) -> c_int>,
    verify_kept: Option<extern "C" fn(*mut c_void, Bytes, Bytes) -> c_int>,
    derive: Option<NativeCompute>,
}

// SAFETY: the build script compiles `peers/openssl.c` to define this constant.
unsafe extern "C" {
    #[link_name = "aws_lc"]
    safe static AWS_LC: Peer;
}

/// The constant `peer` of the adapter with this name.
///
/// # Safety
///
/// `T` must be its type.
#[cfg(target_arch = "x86_64")]
pub unsafe fn load<T>(name: &str) -> &'static T {
    let path = format!("{}/target/peers/{name}.so", env!("CARGO_MANIFEST_DIR"));
    // SAFETY: it is one of our adapters, each of which defines `peer`, and it is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(
            libloading::Library::new(&path).expect("scripts/bench builds the peers"),
        ));
        &**library.get::<*const T>("peer").unwrap()
    }
}

impl NativeSetup {
    pub fn leaked(setup: &Setup) -> &'static Self {
        let setup: &Setup = Box::leak(Box::new(setup.clone()));
        Box::leak(Box::new(Self {
            algorithm: setup.algorithm,
            name: CString::new(setup.name).unwrap().into_raw(),
            hash_len: setup.hash.output_len(),
            secret_key: setup.secret_key.as_slice().into(),
            public_key: setup.public_key.as_slice().into(),
        }))
    }
}

pub fn aws_lc(setup: &Setup) -> Option<Contender> {
    open(&AWS_LC, NativeSetup::leaked(setup))
}

/// Those that `peers/Makefile` builds.
#[cfg(target_arch = "x86_64")]
pub fn loaded(setup: &Setup) -> Vec<(&'static str, Option<Contender>)> {
    let setup = NativeSetup::leaked(setup);
    let files = [
        ("Botan 2", "botan2"),
        ("Botan 3", "botan3"),
        ("Libgcrypt", "gcrypt"),
        ("Mbed TLS", "mbedtls"),
        ("Nettle", "nettle"),
        ("OpenSSL", "openssl"),
        ("libsodium", "sodium"),
        ("wolfSSL", "wolfssl"),
    ];
    // SAFETY: each of these defines a `struct peer`.
    let peers = files.map(|(name, file)| (name, unsafe { load::<Peer>(file) }));
    peers.map(|(name, peer)| (name, open(peer, setup))).into()
}

fn open(peer: &Peer, setup: &'static NativeSetup) -> Option<Contender> {
    let state = (peer.open)(setup);
    let compute = |call: NativeCompute| -> Compute {
        Box::new(move |input, out| call(state, input.into(), out.as_mut_ptr()))
    };
    (!state.is_null()).then(|| Contender {
        sign: peer.sign.map(compute),
        verify: peer.verify.map(|call| -> Check {
            Box::new(move |key, message, signature| {
                call(state, key.into(), message.into(), signature.into()) == 1
            })
        }),
        verify_kept: peer.verify_kept.map(|call| -> Check {
            Box::new(move |_, message, signature| {
                call(state, message.into(), signature.into()) == 1
            })
        }),
        derive: peer.derive.map(compute),
        ..Contender::default()
    })
}
