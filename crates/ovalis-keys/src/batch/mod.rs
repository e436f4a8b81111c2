//! Verifying a stream of signatures, in constant memory, on every core.
//!
//! The stream is JSON lines; `docs/cli.md` has their members. A thread takes a chunk of lines, reads
//! them all, and checks their signatures in one call of [`PublicKey::verify_batch`].

mod key_text;
mod keys;
mod line;
mod source;

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use ovalis::{Curve, Hash};

use self::keys::Keys;
use self::source::{Chunk, Source};
use crate::{Diagnosis, Error, PublicKey, Result, Verifying};

/// What holds for every line. One that says otherwise is unusable.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The key. A line that has another is refused.
    pub key: Option<PublicKey>,
    /// The curve of bare keys.
    pub curve: Option<Curve>,
    /// The hash function and the like.
    pub verifying: Verifying<'a>,
    /// Whether a line may have a digest in place of its message. Anyone can make such a line for any
    /// ECDSA key, so the digests must come from the caller.
    pub prehashed: bool,
    /// How many threads verify. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// A line that did not pass.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its number, from 1.
    pub line: u64,
    /// Why. [`Error::is_invalid_signature`] tells a failed check from a line that is unusable.
    pub error: Error,
    /// What would have made it valid. Only the first invalid line is diagnosed.
    pub diagnosis: Option<Diagnosis>,
}

/// How many lines had each outcome. Blank ones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The signature is valid.
    pub valid: u64,
    /// It is not.
    pub invalid: u64,
    /// The line could not be used.
    pub unusable: u64,
}

/// A chunk, the count of its valid lines, and the others with their places in it.
struct Checked {
    chunk: Chunk,
    valid: u64,
    failures: Vec<(usize, Error)>,
}

/// The input, and the queue that keeps the chunks' results in its order.
struct Work<R> {
    source: Source<R>,
    /// Gone once the input has ended or failed.
    queue: Option<SyncSender<Receiver<Result<Checked>>>>,
}

impl<'a> Batch<'a> {
    /// Checks every line, and reports the failures in the order of their lines.
    pub fn verify(
        &self,
        input: impl Read + Send,
        mut report: impl FnMut(Failure) -> io::Result<()>,
    ) -> Result<Tally> {
        let threads = self.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let (queue, results) = mpsc::sync_channel(4 * threads);
        let work = Mutex::new(Work { source: Source::new(input), queue: Some(queue) });
        let keys = Keys::new(self);

        thread::scope(|scope| {
            for index in 0..threads {
                let started = thread::Builder::new().spawn_scoped(scope, || {
                    let take = || work.lock().ok()?.take();
                    while let Some((chunk, reply)) = take() {
                        // Nobody listens once reporting has failed.
                        let _ = reply.send(chunk.map(|chunk| self.check(chunk, &keys)));
                    }
                });
                // Where memory is short, fewer threads do the work.
                match started {
                    Ok(_) => {}
                    Err(cause) if index == 0 => return Err(cause.into()),
                    Err(_) => break,
                }
            }
            let mut total = Tally::default();
            for result in results {
                let Checked { chunk, valid, failures } =
                    result.recv().map_err(io::Error::other)??;
                total.valid += valid;
                for (index, error) in failures {
                    let is_invalid = error.is_invalid_signature();
                    let diagnose = || line::diagnose(chunk.lines().nth(index)?.ok()?, self, &keys);
                    let diagnosis = (is_invalid && total.invalid == 0).then(diagnose).flatten();
                    *if is_invalid { &mut total.invalid } else { &mut total.unusable } += 1;
                    report(Failure { line: chunk.first + index as u64, error, diagnosis })?;
                }
            }
            Ok(total)
        })
    }

    fn check(&self, chunk: Chunk, keys: &Keys) -> Checked {
        let filled = chunk.lines().enumerate().filter(|(_, line)| !matches!(line, Ok([])));
        let (indices, lines): (Vec<_>, Vec<_>) = filled.unzip();
        let (mut valid, mut failures) = (0, Vec::new());
        for (index, verdict) in indices.into_iter().zip(line::verify_all(lines, self, keys)) {
            match verdict {
                Ok(()) => valid += 1,
                Err(error) => failures.push((index, error)),
            }
        }
        Checked { chunk, valid, failures }
    }

    /// A line may name a hash function only where the batch has none, or has the same.
    fn options(&self, named: Option<Hash>) -> Result<Verifying<'a>> {
        match (named, self.verifying.hash) {
            (Some(named), Some(own)) if named != own => {
                Err(Error::Unsuitable(format!("its hash is {named}, and the batch's is {own}")))
            }
            (_, own) => {
                let mut options = self.verifying;
                options.hash = named.or(own);
                Ok(options)
            }
        }
    }
}

impl<R: Read> Work<R> {
    /// The next chunk, and where its result goes.
    fn take(&mut self) -> Option<(Result<Chunk>, SyncSender<Result<Checked>>)> {
        let queue = self.queue.take()?;
        let chunk = self.source.read().transpose()?;
        let (reply, result) = mpsc::sync_channel(1);
        queue.send(result).ok()?;
        self.queue = chunk.is_ok().then_some(queue);
        Some((chunk, reply))
    }
}
