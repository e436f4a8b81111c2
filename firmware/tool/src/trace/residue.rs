//! Checks that the stack frames which the library has returned from hold nothing that depends on a
//! secret.
//!
//! The caller's own frames are left out: a key that it moves may leave a copy there.

use anyhow::{Result, bail};

use crate::image::Image;
use crate::model::unicorn::Core;
use crate::model::{STACK_BOTTOM, STACK_TOP};

const BYTES: usize = (STACK_TOP - STACK_BOTTOM) as usize;

/// A call that may still be running.
#[derive(Clone, Copy)]
struct Activation {
    /// The stack pointer at its entry. Its frame lies below.
    top: u32,
    returns_to: u32,
    function: u32,
    /// Whether the function, or one that led to it, is the library's.
    in_library: bool,
}

/// Follows calls and stores, to know for each word of the stack which function's frame it was in
/// when it was last written.
pub struct Frames {
    calls: Vec<Activation>,
    /// The function's address, if that was within the library.
    owners: Vec<Option<u32>>,
}

impl Frames {
    pub fn new() -> Self {
        Self { calls: Vec::new(), owners: vec![None; BYTES / 4] }
    }

    /// Notes a call that starts with the stack pointer at `top`. Any call that began at or below
    /// that has ended. If one of those has the same `top` and return address, it ended by a tail
    /// call to this function, and so counts as its caller.
    pub fn enter(&mut self, function: u32, is_library: bool, top: u32, returns_to: u32) {
        let running = self.calls.partition_point(|call| call.top > top);
        let is_replaced = |call: &&Activation| call.top == top && call.returns_to == returns_to;
        let caller = self.calls.get(running).filter(is_replaced).or(self.calls[..running].last());
        let in_library = is_library || caller.is_some_and(|caller| caller.in_library);
        self.calls.truncate(running);
        self.calls.push(Activation { top, returns_to, function, in_library });
    }

    /// `is_public` is for a store by a function that is given only public data.
    #[inline]
    pub fn store(&mut self, address: u32, is_public: bool) {
        if let Some(owner) = self.owners.get_mut(address.wrapping_sub(STACK_BOTTOM) as usize / 4) {
            let call = self.calls.iter().rfind(|call| call.top > address);
            *owner = call.filter(|call| call.in_library && !is_public).map(|call| call.function);
        }
    }
}

/// The stack after a call.
pub struct Residue {
    bytes: Vec<u8>,
    owners: Vec<Option<u32>>,
}

impl Residue {
    pub fn clear(core: &Core) -> Result<()> {
        core.write(STACK_BOTTOM, &[0; BYTES])
    }

    pub fn read(core: &Core, frames: Frames) -> Result<Self> {
        let mut bytes = vec![0; BYTES];
        core.read(STACK_BOTTOM, &mut bytes)?;
        Ok(Self { bytes, owners: frames.owners })
    }

    /// Compares this stack with the one that another secret left. In the library's frames, any
    /// bytes that differ must be a piece of the public result, in either byte order.
    pub fn check(&self, other: &Self, public: &[u8], image: &Image) -> Result<()> {
        let words = self.bytes.chunks(4).zip(other.bytes.chunks(4)).zip(&self.owners);
        let secret_owners = words.filter_map(|((ours, theirs), &owner)| {
            let differs = |place: &usize| ours[*place] != theirs[*place];
            let piece = &ours[(0..4).find(differs)?..=(0..4).rfind(differs)?];
            let mut parts = public.windows(piece.len());
            owner.filter(|_| !parts.any(|part| part == piece || part.iter().rev().eq(piece)))
        });
        let owners: Vec<u32> = secret_owners.collect();
        let places = owners.chunk_by(PartialEq::eq);
        let places: Vec<String> = places
            .map(|run| format!("{} bytes in {}", 4 * run.len(), image.name_at(run[0])))
            .collect();
        if !places.is_empty() {
            bail!("a secret stays on the stack: {}", places.join("; "));
        }
        Ok(())
    }
}
