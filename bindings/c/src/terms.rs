//! The restrictions and policy that come with a key from a file, and apply to every use of it. Bare
//! metal reads no files.

use ovalis::Policy;
use ovalis::front::Restrictions;

/// cbindgen:ignore
#[derive(Clone, Copy)]
pub struct Terms {
    /// `None` for a key that the program made itself, and not read from a file.
    #[cfg(not(target_os = "none"))]
    pub file: Option<(Restrictions, Policy)>,
}

/// cbindgen:ignore
impl Terms {
    pub const NONE: Self = Self {
        #[cfg(not(target_os = "none"))]
        file: None,
    };

    /// The key's restrictions, and the policy for the signatures that it checks. A program that names
    /// the curve and the hash function itself may verify with weak ones.
    #[inline(always)]
    pub fn get(&self) -> (&Restrictions, Policy) {
        #[cfg(not(target_os = "none"))]
        if let Some((restrictions, policy)) = &self.file {
            return (restrictions, *policy);
        }
        (&Restrictions::NONE, Policy::Legacy)
    }

    /// The policy for an RSA key's signatures. Its size comes with the key, and no program names it.
    #[inline(always)]
    pub fn rsa_policy(&self) -> Policy {
        #[cfg(not(target_os = "none"))]
        if let Some((_, policy)) = self.file {
            return policy;
        }
        Policy::Modern
    }

    pub fn of_public_half(self) -> Self {
        Self {
            #[cfg(not(target_os = "none"))]
            file: self.file.map(|(restrictions, policy)| (restrictions.of_public_half(), policy)),
        }
    }
}
