//! Searches the stack for pieces of the private key and of the nonce after each kind of operation.
//! `scripts/suites/constant-time` runs it on the release build, and `desktops` does so under Wine.

use std::hint::black_box;
use std::io;

use num_bigint::BigUint;
use ovalis::ecdsa::Nonce;
use ovalis::ecies::{Dialect, Ecies};
use ovalis::hpke::Hpke;
use ovalis::{Cipher, Curve, Hardening, Hash, Kernel, OsRng, Policy, PublicKey, Scalar, SecretKey};
use ovalis::{catalog, eddsa, rsa, xdh};

const SEARCHED_BYTES: usize = 256 * 1024;
/// What the stack is filled with beforehand.
const PAINT: u8 = 0xa5;

/// Runs the operation far below the caller, so that reading the stack does not overwrite it.
#[inline(never)]
fn run_deep(operation: &dyn Fn()) -> u64 {
    let padding = black_box([0u8; 32 * 1024]);
    operation();
    black_box(&padding).as_ptr() as u64
}

#[cfg(not(windows))]
fn read_own_memory(address: u64, bytes: &mut [u8]) -> io::Result<()> {
    use std::io::{Read, Seek, SeekFrom};

    let mut memory = std::fs::File::open("/proc/self/mem")?;
    memory.seek(SeekFrom::Start(address))?;
    memory.read_exact(bytes)
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "this is a call into Windows")]
fn read_own_memory(address: u64, bytes: &mut [u8]) -> io::Result<()> {
    unsafe extern "system" {
        safe fn GetCurrentProcess() -> isize;
        fn ReadProcessMemory(
            of: isize,
            at: usize,
            to: *mut u8,
            len: usize,
            read: *mut usize,
        ) -> i32;
    }
    let (to, len) = (bytes.as_mut_ptr(), bytes.len());
    // SAFETY: `len` is the buffer's length, and the system checks the address.
    match unsafe { ReadProcessMemory(GetCurrentProcess(), address as usize, to, len, &mut 0) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// What the operation leaves on a thread's stack, which was painted.
fn leftovers(operation: &(dyn Fn() + Sync)) -> Vec<u8> {
    let search = || {
        run_deep(&|| _ = black_box([PAINT; SEARCHED_BYTES]));
        let top = run_deep(operation);
        let mut bytes = vec![0; SEARCHED_BYTES];
        read_own_memory(top - SEARCHED_BYTES as u64, &mut bytes).map(|()| bytes)
    };
    std::thread::scope(|scope| scope.spawn(search).join().unwrap().unwrap())
}

/// Whether the number's lowest or next 64 bits are there, in either byte order.
fn holds(memory: &[u8], secret: &BigUint) -> bool {
    let mut pieces = secret.iter_u64_digits().take(2).filter(|&word| word >> 40 != 0);
    pieces.any(|word| {
        memory.windows(8).any(|at| at == word.to_le_bytes() || at == word.to_be_bytes())
    })
}

/// Whether the deepest thing that an operation wrote is a wipe. Vector lanes hold a secret in limbs,
/// which a search would miss. The first bytes are the wipe's own calls.
fn ends_in_a_wipe(memory: &[u8]) -> bool {
    let deepest = memory.iter().position(|&byte| byte != PAINT).unwrap();
    memory[deepest..][128..1024].iter().all(|&byte| byte == 0)
}

fn check(curve: &Curve) {
    let key = SecretKey::from_scalar(&Scalar::random(curve).unwrap()).unwrap();
    let key = key.with_policy(Policy::Legacy);
    let (d, public) = (BigUint::from_bytes_be(&key.to_bytes()), key.public_key().unwrap());

    // With a zero digest, k = rd/s.
    let sign = || key.sign_prehashed(Hash::SHA256, &[0; 32], Nonce::deterministic()).unwrap();
    let raw = sign().to_raw();
    let (r, s) = raw.split_at(raw.len() / 2);
    let order = curve.parameters().order.to_be_bytes(curve.scalar_bytes());
    let [r, s, n] = [r, s, &order].map(BigUint::from_bytes_be);
    let k = r * &d * s.modinv(&n).unwrap() % n;

    let scalar = key.to_scalar();
    let signing = || [(); 3].map(|()| (&key, Hash::SHA256, [0; 32], Nonce::deterministic()));
    let operations: [(&str, &(dyn Fn() + Sync)); 11] = [
        ("public_key_batch", &|| _ = black_box(SecretKey::public_key_batch([&key; 3]).count())),
        ("sign_batch", &|| _ = black_box(SecretKey::sign_prehashed_batch(signing()).count())),
        ("derive_batch", &|| _ = black_box(SecretKey::derive_batch([(&key, &public); 3]).count())),
        ("a scalar's square", &|| _ = black_box(&scalar * &scalar)),
        ("a scalar's opposite", &|| _ = black_box(-&scalar)),
        ("a scalar's inverse", &|| _ = black_box(scalar.invert())),
        ("a scalar's multiple", &|| _ = black_box(public.point().mul(&scalar))),
        ("public_key", &|| _ = black_box(key.public_key())),
        ("sign", &|| _ = black_box(sign())),
        ("derive", &|| _ = black_box(key.derive(&public))),
        ("derive_mqv", &|| _ = black_box(key.derive_mqv(&key, &public, &public))),
    ];
    for (name, operation) in operations {
        let memory = leftovers(operation);
        assert!(!holds(&memory, &d) && !holds(&memory, &k), "{name} on {curve:?} leaves a secret");
        assert!(ends_in_a_wipe(&memory), "{name} on {curve:?} goes deeper than it wipes");
    }
    let shared = BigUint::from_bytes_be(&key.derive(&public).unwrap());
    let memory = leftovers(&|| {
        let mut secrets = SecretKey::derive_batch([(&key, &public); 3]);
        // The result is dropped where it arrives, which wipes it.
        while black_box(&secrets.next()).is_some() {}
    });
    assert!(!holds(&memory, &shared), "derive_batch on {curve:?} leaves its result");
    let planted = leftovers(&|| std::mem::forget(black_box(key.to_bytes())));
    assert!(holds(&planted, &d), "a planted copy was missed");
    assert!(
        !ends_in_a_wipe(&leftovers(&|| _ = black_box([1u8; 2048]))),
        "a planted frame was missed"
    );
}

/// These work on a hash of the key, or on the key with a few bits set.
fn check_rfc_keys() {
    let seed = Hash::SHA256.digest(b"a seed");
    let signer = eddsa::SecretKey::from_bytes(eddsa::Algorithm::ED25519, &seed).unwrap();
    let prefix = BigUint::from_bytes_le(&Hash::SHA512.digest(&seed)[32..]);
    assert!(!holds(&leftovers(&|| _ = black_box(signer.sign(b"message"))), &prefix));

    let key = xdh::SecretKey::from_bytes(xdh::Algorithm::X25519, &seed).unwrap();
    let (public, scalar) = (key.public_key().unwrap(), BigUint::from_bytes_le(&seed[8..]));
    assert!(!holds(
        &leftovers(&|| _ = black_box((key.public_key(), key.derive(&public)))),
        &scalar
    ));

    for (&signing, &agreeing) in eddsa::Algorithm::ALL.iter().zip(xdh::Algorithm::ALL) {
        let (signer, key) = (
            eddsa::SecretKey::generate(signing).unwrap(),
            xdh::SecretKey::generate(agreeing).unwrap(),
        );
        let (public, seed) = (key.public_key().unwrap(), signer.to_bytes());
        let operations: [&(dyn Fn() -> usize + Sync); 8] = [
            &|| signer.sign(b"").unwrap().to_bytes().len(),
            &|| eddsa::SecretKey::from_bytes(signing, &seed).iter().len(),
            &|| key.public_key().iter().len(),
            &|| eddsa::SecretKey::from_bytes_batch(signing, [&seed; 3]).count(),
            &|| eddsa::SecretKey::sign_batch([(&signer, &b""[..]); 3]).count(),
            &|| xdh::SecretKey::public_key_batch([&key; 3]).count(),
            &|| xdh::SecretKey::derive_batch([(&key, &public); 3]).count(),
            &|| key.derive(&public).unwrap().len(),
        ];
        for (index, operation) in operations.iter().enumerate() {
            let memory = leftovers(&|| _ = black_box(operation()));
            assert!(
                ends_in_a_wipe(&memory),
                "operation {index} of {signing} goes deeper than it wipes"
            );
        }
    }
}

/// Looks for the shared value too.
fn check_decryption() {
    let key = SecretKey::generate(Curve::named("P-256").unwrap()).unwrap();
    let public = key.public_key().unwrap();
    let check = |message: Vec<u8>, decrypt: &(dyn Fn(&[u8]) -> bool + Sync)| {
        let ephemeral = PublicKey::from_sec1(key.curve(), &message[..65]).unwrap();
        let memory = leftovers(&|| assert!(decrypt(&message)));
        for secret in [key.to_bytes(), key.derive(&ephemeral).unwrap()] {
            assert!(
                !holds(&memory, &BigUint::from_bytes_be(&secret)),
                "decrypting leaves a secret"
            );
        }
    };
    let (ecies, hpke) =
        (Ecies::new(&Dialect::MODERN), Hpke::new(Hash::SHA256, Cipher::AES_128_GCM));
    check(ecies.encrypt(&public, b"").unwrap(), &|message| ecies.decrypt(&key, message).is_ok());
    let message = hpke.encrypt(&public, None, b"", b"").unwrap();
    check(message, &|message| hpke.decrypt(&key, None, b"", message).is_ok());
}

/// The IFMA kernels hold a prime in limbs of 52 bits, so one of those is looked for too.
fn check_rsa() {
    for bits in [2048, 4096] {
        let key = rsa::SecretKey::generate(bits).unwrap();
        let [p, dp] = [key.components().p, key.components().dp].map(|n| BigUint::from_bytes_be(&n));
        let limb = (&p >> 52u8) % (1u64 << 52);
        let sign = || key.sign(rsa::Padding::pss(Hash::SHA256), b"", &mut OsRng).unwrap();
        let memory = leftovers(&|| _ = black_box(sign()));
        assert!(![p, dp, limb].iter().any(|secret| holds(&memory, secret)), "RSA leaves a secret");

        let (public, parts) = (key.public_key(), key.components());
        let (d, p, q) = (&parts.d, &parts.p, &parts.q);
        let operations: [(&str, &(dyn Fn() + Sync)); 4] = [
            ("sign", &|| _ = black_box(sign())),
            ("new", &|| _ = black_box(&rsa::SecretKey::new(public.clone(), d, p, q))),
            ("from_primes", &|| _ = black_box(&rsa::SecretKey::from_primes(p, q, &[1, 0, 1]))),
            ("generate", &|| _ = black_box(&rsa::SecretKey::generate(2048))),
        ];
        for (name, operation) in operations {
            assert!(
                ends_in_a_wipe(&leftovers(operation)),
                "RSA's {name} goes deeper than it wipes"
            );
        }
    }
}

fn main() {
    for kernel in Kernel::available() {
        kernel.select().unwrap();
        check_rfc_keys();
        check_decryption();
        check_rsa();
        for curve in catalog::all() {
            check(&curve);
            check(&curve.with_hardening(Hardening::OS));
        }
    }
    println!("no key or nonce was left on the stack, and a planted copy was found");
}
