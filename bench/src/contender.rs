//! The work that every library is given: from encoded bytes to encoded bytes.

/// What a key does, numbered as in `peers/peer.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Algorithm {
    Ec,
    EdDsa,
    Xdh,
    Rsa,
}

/// A curve or RSA size and one key pair, encoded as `peers/peer.h` says.
#[derive(Clone)]
pub struct Setup {
    pub algorithm: Algorithm,
    pub name: &'static str,
    pub hash: ovalis::Hash,
    pub secret_key: Vec<u8>,
    pub public_key: Vec<u8>,
}

/// Takes a message or a peer's key, and writes the result. Gives its length, or 0 on failure.
pub type Compute = Box<dyn FnMut(&[u8], &mut [u8]) -> usize>;
/// Takes a key, a message and a signature.
pub type Check = Box<dyn FnMut(&[u8], &[u8], &[u8]) -> bool>;

/// A key, a message and a signature.
pub type Signed = [Vec<u8>; 3];
/// Appends each input's result to an empty vector, which a failure leaves empty.
pub type ComputeAll = Box<dyn FnMut(&[Vec<u8>], &mut [Vec<u8>])>;
/// Writes each item's verdict.
pub type CheckAll = Box<dyn FnMut(&[Signed], &mut [bool])>;

pub const MAX_OUTPUT: usize = 1024;

/// One library's operations for a setup.
#[derive(Default)]
pub struct Contender {
    /// Ignores its input, and writes a new secret key followed by its public key.
    pub keygen: Option<Compute>,
    /// Takes a secret key. It only checks the results of `keygen`.
    pub public_key: Option<Compute>,
    pub sign: Option<Compute>,
    /// Decodes and validates the key each time.
    pub verify: Option<Check>,
    /// Uses whatever it keeps for the setup's key.
    pub verify_kept: Option<Check>,
    pub derive: Option<Compute>,
}

/// The same operations, on many items at once.
#[derive(Default)]
pub struct Batcher {
    pub keygen: Option<ComputeAll>,
    pub sign: Option<ComputeAll>,
    pub verify: Option<CheckAll>,
    pub verify_kept: Option<CheckAll>,
    pub derive: Option<ComputeAll>,
}

impl Contender {
    pub fn generates<S: AsRef<[u8]>, P: AsRef<[u8]>>(
        self,
        mut keygen: impl FnMut() -> Option<(S, P)> + 'static,
        public_key: impl FnMut(&[u8]) -> Option<P> + 'static,
    ) -> Self {
        let keygen = move |_: &[u8], out: &mut [u8]| {
            let Some((secret, public)) = keygen() else { return 0 };
            let len = written(secret, out);
            len + written(public, &mut out[len..])
        };
        Self { keygen: Some(Box::new(keygen)), public_key: Some(compute(public_key)), ..self }
    }

    pub fn signs<T: AsRef<[u8]>>(self, sign: impl FnMut(&[u8]) -> Option<T> + 'static) -> Self {
        Self { sign: Some(compute(sign)), ..self }
    }

    pub fn verifies(
        self,
        mut verify: impl FnMut(&[u8], &[u8], &[u8]) -> Option<()> + 'static,
    ) -> Self {
        Self {
            verify: Some(Box::new(move |key, message, signature| {
                verify(key, message, signature).is_some()
            })),
            ..self
        }
    }

    pub fn verifies_kept(
        self,
        mut verify: impl FnMut(&[u8], &[u8]) -> Option<()> + 'static,
    ) -> Self {
        Self {
            verify_kept: Some(Box::new(move |_, message, signature| {
                verify(message, signature).is_some()
            })),
            ..self
        }
    }

    pub fn derives<T: AsRef<[u8]>>(self, derive: impl FnMut(&[u8]) -> Option<T> + 'static) -> Self {
        Self { derive: Some(compute(derive)), ..self }
    }
}

fn compute<T: AsRef<[u8]>>(mut operation: impl FnMut(&[u8]) -> Option<T> + 'static) -> Compute {
    Box::new(move |input, out| operation(input).map_or(0, |result| written(result, out)))
}

fn written(result: impl AsRef<[u8]>, out: &mut [u8]) -> usize {
    let result = result.as_ref();
    out[..result.len()].copy_from_slice(result);
    result.len()
}

/// The result of an operation that must succeed.
pub fn computed(operation: &mut Compute, input: &[u8]) -> Vec<u8> {
    let mut out = [0; MAX_OUTPUT];
    let len = operation(input, &mut out);
    assert!(len > 0, "an operation failed");
    out[..len].to_vec()
}
