//! The restrictions of a key on a curve in three bytes, which is the room that C's objects have.

use super::{Method, NAMES, Operations, Restrictions};

/// Numbered after the names.
const UNNAMED: [Option<Method>; 4] =
    [None, Some(Method::Ecdh), Some(Method::Mqv), Some(Method::Other)];
const PURPOSES: [Option<&str>; 4] = [None, Some("sig"), Some("enc"), Some("")];
const HAS_LIST: u8 = 4;

impl Restrictions {
    /// The method; the `use`, and whether there is a list; the list.
    #[doc(hidden)]
    pub fn pack(self) -> [u8; 3] {
        let unnamed = UNNAMED.iter().position(|&method| method == self.method).unwrap_or(3);
        let purpose = PURPOSES.iter().position(|name| name.map(Operations::of_use) == self.purpose);
        let (flag, list) = self.operations.map_or((0, 0), |list| (HAS_LIST, list.0));
        [
            self.name.unwrap_or((NAMES.len() + unnamed) as u8),
            purpose.unwrap_or(3) as u8 | flag,
            list,
        ]
    }

    #[doc(hidden)]
    pub fn unpack([method, flags, list]: [u8; 3]) -> Self {
        let (name, method) = match NAMES.get(usize::from(method)) {
            Some(name) => (Some(method), Some(name.method)),
            None => (None, UNNAMED[(usize::from(method) - NAMES.len()).min(3)]),
        };
        let purpose = PURPOSES[usize::from(flags % HAS_LIST)].map(Operations::of_use);
        Self { method, name, purpose, operations: (flags >= HAS_LIST).then_some(Operations(list)) }
    }
}

#[test]
fn nothing_is_lost() {
    let named = NAMES.iter().map(|name| Restrictions::to_name(|other| other == name));
    for bound in named.chain(UNNAMED.map(|method| Restrictions { method, ..Restrictions::NONE })) {
        for purpose in [None, Some("sig"), Some("enc"), Some("tls")] {
            for operations in [None, Some(Operations(0)), Some(Operations(0xa5))] {
                let bound =
                    Restrictions { purpose: purpose.map(Operations::of_use), operations, ..bound };
                assert_eq!(Restrictions::unpack(bound.pack()), bound);
            }
        }
    }
}
