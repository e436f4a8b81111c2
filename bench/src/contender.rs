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

/// One library's operations for a setup.
#[derive(Default)]
pub struct Contender {
    pub sign: Option<Compute>,
    /// Decodes and validates the key each time.
    pub verify: Option<Check>,
    /// Uses whatever it keeps for the setup's key.
    pub verify_kept: Option<Check>,
    pub derive: Option<Compute>,
}

impl Contender {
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
    Box::new(move |input, out| {
        let Some(result) = operation(input) else { return 0 };
        let result = result.as_ref();
        out[..result.len()].copy_from_slice(result);
        result.len()
    })
}
