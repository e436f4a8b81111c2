//! Embeds the applets' source, so that an installed command can start the simulator.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    // `applets` is a link to the other, which a package follows and a Windows checkout may lack.
    let here = Path::new(&env::var("CARGO_MANIFEST_DIR")?).to_owned();
    let mut folders = ["applets", "../../applets"].map(|name| here.join(name)).into_iter();
    let folder = folders.find(|folder| folder.is_dir()).ok_or("the applets' source is missing")?;

    let mut list = String::from("&[\n");
    for part in ["pom.xml", "src/main"].map(|name| folder.join(name)) {
        println!("cargo::rerun-if-changed={}", part.display());
        for entry in walkdir::WalkDir::new(part).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                list +=
                    &format!("({:?}, include_bytes!({path:?})),\n", path.strip_prefix(&folder)?);
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("applets.rs"), list + "]")?)
}
