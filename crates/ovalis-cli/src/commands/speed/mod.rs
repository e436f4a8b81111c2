mod arithmetic;
pub mod timing;
mod workloads;

use std::ffi::OsString;

use anyhow::{Result, bail};
use ovalis_keys::Algorithm;
use ovalis_record::{MeasuringMethod, Record, Unit};

use self::arithmetic::Arithmetic;
use crate::context::Context;
use crate::options::CurveName;
use crate::output::{Output, table};

const DEFAULT_CURVES: &[&str] =
    &["P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1", "brainpoolP384r1"];

/// Measure this machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ovalis speed P-256 brainpoolP256r1 rsa2048
  ovalis speed --batch P-256 Ed25519")]
pub struct Arguments {
    /// Curves, or RSA sizes such as rsa2048 [default: the most used]
    #[arg(value_name = "C")]
    subjects: Vec<OsString>,
    /// Time batches of 256 operations, and report the share of one
    #[arg(long)]
    batch: bool,
    #[command(flatten)]
    arithmetic: Arithmetic,
    /// Report as measurement records
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut arguments: Arguments, _: &Context) -> Result<()> {
    let arithmetic = arguments.arithmetic;
    arithmetic.select_kernel()?;
    if arguments.subjects.is_empty() {
        arguments.subjects.extend(DEFAULT_CURVES.iter().map(OsString::from));
    }
    let algorithms: Vec<_> = arguments
        .subjects
        .iter()
        .map(|name| arithmetic.apply(subject(name)?))
        .collect::<Result<_>>()?;
    let batch = arguments.batch.then_some(workloads::BATCH);
    if let Some(rsa) = batch.and(algorithms.iter().find(|algorithm| algorithm.curve().is_none())) {
        bail!("unsupported: {rsa} gains nothing in a batch; time it without --batch");
    }
    let workloads_of = if arguments.batch { workloads::batched } else { workloads::single };
    // The advisor takes each implementation for a device, so these never hide the single calls'.
    let implementation = format!("ovalis-{}{}", arithmetic.name(), batch.map_or("", |_| "-batch"));
    let operations = batch.unwrap_or(1) as f64;

    let (device, mut records) = (device(), Vec::new());
    for algorithm in &algorithms {
        for mut workload in workloads_of(algorithm)? {
            let time = timing::measure(&mut workload.run)?;
            let source = concat!("ovalis speed ", env!("CARGO_PKG_VERSION"));
            let mut record = Record::new(
                &device,
                workload.operation,
                time.mean / operations,
                Unit::Us,
                MeasuringMethod::CpuTime,
                source,
            );
            record.implementation = Some(implementation.clone());
            record.curve = algorithm.curve().map(|_| algorithm.to_string());
            record.bits = match *algorithm {
                Algorithm::Rsa(bits) => Some(bits as u32),
                _ => algorithm.curve().map(|curve| curve.field_bits() as u32),
            };
            record.spread = time.deviation.map(|deviation| deviation / operations);
            record.samples = Some(time.batches);
            record.extra.extend(batch.map(|size| ("batch".into(), size.into())));
            record.extra.extend(workload.table.map(|table| ("table".into(), table.into())));
            records.push(record);
        }
    }
    if arguments.json {
        arguments.output.json(&records)
    } else {
        arguments.output.text(&summary(&device, &arithmetic.name(), batch, &records))
    }
}

fn subject(name: &OsString) -> Result<Algorithm> {
    let text = name.to_string_lossy();
    let folded: String = ovalis_names::fold(&text).collect();
    // With a dot or a slash it is a path, such as ./rsa2048.
    let size = folded.strip_prefix("rsa").filter(|_| !text.contains(['.', '/']));
    match size.and_then(|bits| bits.parse().ok()) {
        Some(bits) => Ok(Algorithm::Rsa(bits)),
        None => CurveName::from(name.clone()).load().map(Algorithm::on),
    }
}

/// The processor's model, where the system tells it.
fn device() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or_else(
        || format!("{} host", std::env::consts::ARCH),
        |(_, name)| name.trim().to_owned(),
    )
}

fn summary(device: &str, arithmetic: &str, batch: Option<usize>, records: &[Record]) -> String {
    let row = |record: &Record| {
        vec![
            record.curve.clone().unwrap_or_else(|| format!("rsa{}", record.bits.unwrap_or(0))),
            record.operation.clone(),
            format!("{:10.1} us", record.value),
            format!("{:8.0} per second", 1e6 / record.value),
            match record.extra.get("table") {
                Some(table) if table == workloads::PREPARED => {
                    "with a table filled beforehand".into()
                }
                _ => String::new(),
            },
        ]
    };
    let rows: Vec<_> = records.iter().map(row).collect();
    let share = batch.map(|size| format!(", for each of a batch of {size}")).unwrap_or_default();
    format!("{device}, {arithmetic} arithmetic, CPU time of one thread{share}\n{}", table(&rows))
}
