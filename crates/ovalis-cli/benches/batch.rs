//! The rate of `ovalis verify --batch`, beside that of the library's batch call on the same
//! signatures, and that of `openssl speed ecdsap256`.
//!
//! `cargo bench -p ovalis-cli --bench batch [-- FILTER]`, on Linux. `OVALIS_KERNEL=adx` masks IFMA.
//!
//! A rate is for one second of CPU time, and is the best of three interleaved rounds. The command is
//! charged for all its threads, its start and its tables. The library gets bytes that are already in
//! memory, and tables that are already made. It decodes each other key and each signature, and hashes
//! each message. OpenSSL checks one decoded signature on one digest under one key, again and again.

use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use ovalis::int::Word;
use ovalis::{Curve, Kernel, Policy, PreparedKey, ecdsa, eddsa};
use ovalis_keys::armor::to_hex;
use ovalis_keys::{Algorithm, Encoding, Format, PrivateKey, PublicMaterial, Signing};
use serde_json::json;

/// The distinct lines.
const POOL: usize = 20_480;
const ROUNDS: usize = 3;
const BATCH: usize = 256;

struct Row {
    name: &'static str,
    curve: &'static str,
    keys: usize,
    is_pem: bool,
    /// How many times the command is given the pool.
    passes: usize,
    threads: usize,
}

const FRESH: Row =
    Row { name: "P-256", curve: "P-256", keys: POOL, is_pem: false, passes: 1, threads: 1 };

const ROWS: [Row; 6] = [
    FRESH,
    Row { name: "brainpoolP256r1", curve: "brainpoolP256r1", ..FRESH },
    Row { name: "Ed25519", curve: "Ed25519", ..FRESH },
    Row { name: "P-256/pem", is_pem: true, ..FRESH },
    Row { name: "P-256/2-threads", threads: 2, ..FRESH },
    Row { name: "P-256/50-keys", keys: 50, passes: 8, ..FRESH },
];

struct Signed {
    key: Vec<u8>,
    message: String,
    signature: Vec<u8>,
}

/// The signatures of a row, for the library and as the command's lines.
struct Pool {
    algorithm: Algorithm,
    signed: Vec<Signed>,
    /// One for each key, if keys repeat. They sign in turn.
    prepared: Vec<PreparedKey<Curve, Vec<Word>>>,
    lines: String,
}

fn main() -> Result<()> {
    let filter =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let rows = Vec::from_iter(ROWS.iter().filter(|row| row.name.contains(&filter)));
    let pools: Vec<_> = rows.iter().map(|row| Pool::new(row)).collect::<Result<_>>()?;

    let (mut openssl, mut best) = (0f64, vec![(0f64, 0f64, 0); rows.len()]);
    for _ in 0..ROUNDS {
        openssl = openssl.max(openssl_rate()?);
        for ((row, pool), best) in rows.iter().zip(&pools).zip(&mut best) {
            let (library, (rate, memory)) = (pool.library_rate()?, command(row, &pool.lines)?);
            *best = (best.0.max(rate), best.1.max(library), best.2.max(memory));
        }
    }
    let kernel = Kernel::current().name();
    println!("Kernel {kernel}. `openssl speed ecdsap256` verifies {openssl:.0}/s.");
    println!("row                 lines/s   library   share   to OpenSSL   overhead   memory");
    for (row, (rate, library, memory)) in rows.iter().zip(best) {
        let (share, overhead) = (100.0 * rate / library, 1e6 / rate - 1e6 / library);
        println!(
            "{:17} {rate:9.0} {library:9.0} {share:6.0}% {:12.2} {overhead:7.1} us {:4} MiB",
            row.name,
            rate / openssl,
            memory.div_ceil(1024)
        );
    }
    Ok(())
}

impl Pool {
    fn new(row: &Row) -> Result<Self> {
        let algorithm = Algorithm::on(Curve::named(row.curve)?);
        let pairs = PrivateKey::generate_batch(&algorithm, Policy::Modern, row.keys)?;
        let (mut signed, mut lines) = (Vec::new(), String::new());
        for (index, (private, public)) in pairs.iter().cycle().take(POOL).enumerate() {
            let (key, message) = (public.to_bytes(false)?, format!("{index:032}"));
            let signature = private.sign((&message).into(), &Signing::default())?;
            let text = match row.is_pem {
                true => String::from_utf8(public.encode(&Encoding::new(Format::Pem))?.to_vec())?,
                false => to_hex(&key),
            };
            let line = json!({ "key": text, "signature": to_hex(&signature), "message": message });
            lines += &format!("{line}\n");
            signed.push(Signed { key, message, signature });
        }
        let mut prepared = Vec::new();
        for (_, public) in pairs.iter().filter(|_| row.keys < POOL) {
            if let PublicMaterial::Ec(key) = public.material() {
                prepared.push(key.clone().with_table()?);
            }
        }
        Ok(Self { algorithm, signed, prepared, lines })
    }

    fn library_rate(&self) -> Result<f64> {
        let start = ThreadTime::try_now()?;
        for (index, batch) in black_box(&self.signed).chunks(BATCH).enumerate() {
            match self.algorithm {
                Algorithm::Ec(ref curve) => self.verify_ecdsa(curve, index * BATCH, batch)?,
                Algorithm::EdDsa(algorithm) => verify_eddsa(algorithm, batch)?,
                _ => unreachable!("every row signs on a curve"),
            }
        }
        Ok(POOL as f64 / start.try_elapsed()?.as_secs_f64())
    }

    /// `first` is the index of the batch's first signature in the pool.
    fn verify_ecdsa(&self, curve: &Curve, first: usize, batch: &[Signed]) -> ovalis::Result<()> {
        let read = |signed: &Signed| ecdsa::Signature::from_der(curve.clone(), &signed.signature);
        let signatures: Vec<_> = batch.iter().map(read).collect::<Result<_, _>>()?;
        let rest = batch.iter().map(|signed| &signed.message).zip(&signatures);
        if self.prepared.is_empty() {
            let read = |signed: &Signed| ovalis::PublicKey::from_sec1(curve.clone(), &signed.key);
            let keys: Vec<_> = batch.iter().map(read).collect::<Result<_, _>>()?;
            ovalis::PublicKey::verify_batch(keys.iter().zip(rest).map(flattened)).collect()
        } else {
            let keys = self.prepared.iter().cycle().skip(first % self.prepared.len());
            PreparedKey::verify_batch(keys.zip(rest).map(flattened)).collect()
        }
    }
}

fn verify_eddsa(algorithm: eddsa::Algorithm, batch: &[Signed]) -> ovalis::Result<()> {
    let keys =
        eddsa::PublicKey::from_bytes_batch(algorithm, batch.iter().map(|signed| &signed.key));
    let keys: Vec<_> = keys.collect::<Result<_, _>>()?;
    let read = |signed: &Signed| eddsa::Signature::from_bytes(&signed.signature);
    let signatures: Vec<_> = batch.iter().map(read).collect::<Result<_, _>>()?;
    let rest = batch.iter().map(|signed| &signed.message).zip(&signatures);
    eddsa::PublicKey::verify_batch(keys.iter().zip(rest).map(flattened)).collect()
}

fn flattened<A, B, C>((a, (b, c)): (A, (B, C))) -> (A, B, C) {
    (a, b, c)
}

/// The lines a second, and the peak memory in KiB.
fn command(row: &Row, pool: &str) -> Result<(f64, u64)> {
    let (lines, start) = (row.passes * POOL, time_of_children()?);
    let mut child = Command::new(env!("CARGO_BIN_EXE_ovalis"))
        .args(["verify", "--batch", "-", "--curve", row.curve])
        .args(["--threads", &row.threads.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().context("no pipe")?;
    (0..row.passes).try_for_each(|_| input.write_all(pool.as_bytes()))?;
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
    drop(input);
    let report = child.wait_with_output()?.stdout;
    ensure!(report.starts_with(format!("{lines} valid,").as_bytes()), "not every line was valid");
    let memory = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    let rate = lines as f64 / (time_of_children()? - start).as_secs_f64();
    Ok((rate, memory.trim_end_matches("kB").trim().parse()?))
}

#[cfg(not(unix))]
fn time_of_children() -> Result<Duration> {
    anyhow::bail!("this benchmark needs getrusage")
}

#[cfg(unix)]
fn time_of_children() -> Result<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds().try_into()?))
}

fn openssl_rate() -> Result<f64> {
    let arguments = ["speed", "-mr", "-seconds", "1", "ecdsap256"];
    let report = Command::new("openssl").args(arguments).output().context("openssl")?.stdout;
    // +F4:INDEX:BITS:SIGNATURES:VERIFICATIONS, each for a second of CPU time.
    let report = String::from_utf8(report)?;
    let line = report.lines().find(|line| line.starts_with("+F4:"));
    Ok(line.and_then(|line| line.split(':').nth(4)).context("openssl gave no rate")?.parse()?)
}
