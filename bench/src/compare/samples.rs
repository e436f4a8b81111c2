//! The inputs of one subject's rows. Each kind is made when a row first needs it.

use std::cell::OnceCell;

use super::Subject;
use crate::contender::{Setup, Signed, computed};

pub struct Samples<'a> {
    subject: &'a Subject,
    /// The key pair that signs, derives and is kept.
    pub setup: Setup,
    pub messages: Vec<Vec<u8>>,
    others: OnceCell<Vec<Setup>>,
}

impl<'a> Samples<'a> {
    pub fn new(subject: &'a Subject, count: usize) -> Self {
        let message = |index: usize| ovalis::Hash::SHA256.digest(&index.to_be_bytes()).to_vec();
        let messages = (0..count).map(message).collect();
        Self { subject, setup: (subject.generate)(), messages, others: OnceCell::new() }
    }

    fn others(&self) -> &[Setup] {
        self.others
            .get_or_init(|| self.messages.iter().map(|_| (self.subject.generate)()).collect())
    }

    pub fn public_keys(&self) -> Vec<Vec<u8>> {
        self.others().iter().map(|other| other.public_key.clone()).collect()
    }

    pub fn signed_by_others(&self) -> Vec<Signed> {
        self.signed_by(self.others())
    }

    pub fn signed_by_one(&self) -> Vec<Signed> {
        self.signed_by(std::slice::from_ref(&self.setup))
    }

    fn signed_by(&self, signers: &[Setup]) -> Vec<Signed> {
        let sample = |(signer, message): (&Setup, &Vec<u8>)| {
            let signature = computed((self.subject.ours)(signer).sign.as_mut().unwrap(), message);
            [signer.public_key.clone(), message.clone(), signature]
        };
        signers.iter().cycle().zip(&self.messages).map(sample).collect()
    }
}
