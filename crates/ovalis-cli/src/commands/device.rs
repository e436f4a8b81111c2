use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use ovalis_advisor::advice::Profile;
use ovalis_advisor::import::{self, Import};
use ovalis_advisor::{Inventory, Store, report};
use serde_json::json;

use crate::context::{Context, data_folder};
use crate::input::Input;
use crate::output::Output;
use crate::report::{note, warn};

/// List, show and import the advisor's devices
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis device show jcop4")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// Report as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Every device, with what it supports
    #[command(after_help = "Example:\n  ovalis device list")]
    List {
        /// List simulators too
        #[arg(long)]
        simulators: bool,
        #[command(flatten)]
        sources: Sources,
    },
    /// One device: its sources, doubts, support and figures
    #[command(after_help = "Example:\n  ovalis device show jcop4 --json")]
    Show {
        /// A name, or a part of one that matches a single device
        name: String,
        /// With --json: the whole device, and not only its public-key times
        #[arg(long)]
        full: bool,
        #[command(flatten)]
        sources: Sources,
    },
    /// Store JCAlgTest's results, or the records of `speed` and `card bench`
    #[command(after_help = "Example:\n  ovalis speed --json | ovalis device import -")]
    Import {
        /// Files, folders, or - for standard input
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<Input>,
    },
}

pub fn run(Arguments { action, json, output }: Arguments, _: &Context) -> Result<()> {
    match action {
        Action::List { simulators, sources } => {
            let inventory = sources.inventory()?;
            let shown = inventory.devices().iter().filter(|device| simulators || !device.simulated);
            let profiles: Vec<_> = shown.map(Profile::from).collect();
            note_simulators(inventory.devices().len() - profiles.len());
            if json {
                output.json(&profiles)
            } else {
                output.text(&report::devices_text(&profiles))
            }
        }
        Action::Show { name, full, sources } => {
            let inventory = sources.inventory()?;
            let device = inventory.find(&name)?;
            match (json, full) {
                (true, true) => output.json(&device.stored_form()),
                (true, false) => output.json(&device.public_key_times()),
                (false, _) => output.text(&report::device_text(device)),
            }
        }
        Action::Import { paths } => store_all(&read(&paths)?, json, &output),
    }
}

fn store_all(import: &Import, json: bool, output: &Output) -> Result<()> {
    let folder = store_folder()?;
    let store = Store::new(&folder);
    let mut new = 0;
    for device in &import.devices {
        new += usize::from(store.add(device).context("cannot store a device")?);
    }
    let known = import.devices.len() - new;
    note_simulators(import.devices.iter().filter(|device| device.simulated).count());
    if json {
        return output.json(&json!({
            "files_read": import.files_read,
            "skipped": import.skipped,
            "new_devices": new,
            "known_devices": known,
            "times_dropped": import.dropped,
            "store": folder.to_string_lossy(),
        }));
    }
    output.text(&format!(
        "Files: {} read, {} skipped\nDevices: {new} new, {known} stored already\n\
         Impossible times dropped: {}\nStore: {}",
        import.files_read,
        import.skipped.len(),
        import.dropped,
        folder.display()
    ))
}

pub(super) fn note_simulators(count: usize) {
    if count > 0 {
        note(format_args!("simulators: {count}; add --simulators to list or rank them"));
    }
}

/// `--data`, for commands that look devices up.
#[derive(clap::Args)]
pub(super) struct Sources {
    /// Also use this file or folder, without storing it; repeats
    #[arg(long, value_name = "PATH")]
    data: Vec<Input>,
}

impl Sources {
    /// The built-in devices, the stored ones, and those of `--data`.
    pub(super) fn inventory(&self) -> Result<Inventory> {
        let (mut devices, errors) =
            store_folder().map(|folder| Store::new(folder).load()).unwrap_or_default();
        errors.iter().for_each(|error| warn(format_args!("skipped {error}")));
        if !self.data.is_empty() {
            let import = read(&self.data)?;
            if import.dropped > 0 {
                note(format_args!("impossible times dropped: {}", import.dropped));
            }
            devices.extend(import.devices);
        }
        Ok(Inventory::with_imports(devices))
    }
}

fn store_folder() -> Result<PathBuf> {
    Ok(data_folder()?.join("devices"))
}

/// Names each file that gives no device, and fails only if none gives any.
fn read(inputs: &[Input]) -> Result<Import> {
    let mut import = Import::default();
    for input in inputs {
        match input {
            Input::File(path) if path.exists() => import.add_path(path),
            // What stands where a path belongs may be a key, which only `Input` knows how to name.
            Input::File(_) => import.skip(Path::new(&input.to_string()), "no such file or folder"),
            _ => import.add_file(Path::new(&input.to_string()), &input.read(import::MAX_BYTES)?),
        }
    }
    if let (0, [only]) = (import.files_read, &import.skipped[..]) {
        anyhow::bail!("{only}");
    }
    import.skipped.iter().for_each(|skipped| warn(format_args!("skipped {skipped}")));
    ensure!(
        import.files_read > 0,
        "no device was read; give JCAlgTest's .csv files, or .json lists of measurement records"
    );
    if import.without_key > 0 {
        warn(format_args!(
            "times that cannot be used: {}; each needs a `curve` that `ovalis curve list` names, or \
             `bits` and `family`",
            import.without_key
        ));
    }
    Ok(import)
}
