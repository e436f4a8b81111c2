//! The rate of `ovalis verify --batch`, beside the library's on the same signatures and cores.
//!
//! `cargo bench -p ovalis-cli --bench batch [-- FILTER]`, on Linux. The library gets bytes that are
//! already in memory, and tables that are already made. It runs before and after the command.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use ovalis::{Curve, Hash, PublicKey, SecretKey};
use ovalis_keys::armor::to_hex;

/// The distinct lines. They are more than the command remembers keys.
const POOL: usize = 10_000;

/// The curve, the number of keys, and the number of lines.
const ROWS: [(&str, usize, usize); 4] = [
    ("P-256", 1, 1_000_000),
    ("P-256", 50, 1_000_000),
    ("P-256", POOL, 200_000),
    ("brainpoolP384r1", 50, 200_000),
];

struct Signed {
    key: usize,
    message: String,
    signature: Vec<u8>,
}

fn main() -> Result<()> {
    let filter =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (curve, keys, lines) in ROWS {
        let name = format!("{curve}/{keys}-keys");
        if name.contains(&filter) {
            println!("{name}: {}", row(&Curve::named(curve)?.with_table()?, keys, lines)?);
        }
    }
    Ok(())
}

fn row(curve: &Curve, keys: usize, lines: usize) -> Result<String> {
    let secrets: Vec<_> =
        (0..keys).map(|_| SecretKey::generate(curve.clone())).collect::<Result<_, _>>()?;
    let public: Vec<_> = secrets.iter().map(SecretKey::public_key).collect::<Result<_, _>>()?;
    let points: Vec<_> = public.iter().map(PublicKey::to_sec1).collect();
    let repeated = public.iter().filter(|_| keys < POOL).cloned();
    let prepared: Vec<_> = repeated.map(PublicKey::with_table).collect::<Result<_, _>>()?;
    let (mut pool, mut text) = (Vec::new(), String::new());
    for index in 0..POOL {
        let (key, message) = (index % keys, format!("{index:032}"));
        let signature = secrets[key].sign(message.as_bytes())?.to_der().to_vec();
        let [point, digits] = [&points[key], &signature[..]].map(to_hex);
        text += &format!(
            "{{\"key\":\"{point}\",\"signature\":\"{digits}\",\"message\":\"{message}\"}}\n"
        );
        pool.push(Signed { key, message, signature });
    }

    let verify = |Signed { key, message, signature }: &Signed| {
        let digest = Hash::default_for(curve).digest(message.as_bytes());
        match prepared.get(*key) {
            Some(key) => key.verify_prehashed_encoded(&digest, signature),
            None => PublicKey::from_sec1(curve.clone(), &points[*key])?
                .verify_prehashed_encoded(&digest, signature),
        }
    };
    let threads = thread::available_parallelism()?.get();
    let library = || {
        let (share, start) = (lines / 4 / threads, Instant::now());
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    assert!(pool.iter().cycle().take(share).all(|line| verify(line).is_ok()))
                });
            }
        });
        (share * threads) as f64 / start.elapsed().as_secs_f64()
    };
    let (before, (rate, memory), after) = (library(), command(curve, &text, lines)?, library());
    Ok(format!(
        "{lines} lines on {threads} cores at {rate:.0}/s in {memory}; the library {before:.0}/s and \
         {after:.0}/s; {:.0}% of its better run",
        100.0 * rate / before.max(after)
    ))
}

/// The lines per second, and the peak memory.
fn command(curve: &Curve, pool: &str, lines: usize) -> Result<(f64, String)> {
    let start = Instant::now();
    let mut child = Command::new(env!("CARGO_BIN_EXE_ovalis"))
        .args(["verify", "--batch", "-", "--curve", curve.name().context("no name")?])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().context("no pipe")?;
    (0..lines / POOL).try_for_each(|_| input.write_all(pool.as_bytes()))?;
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
    drop(input);
    let report = child.wait_with_output()?.stdout;
    let rate = lines as f64 / start.elapsed().as_secs_f64();
    ensure!(report.starts_with(format!("{lines} valid,").as_bytes()), "not every line was valid");
    let memory = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok((rate, memory.trim().to_owned()))
}
