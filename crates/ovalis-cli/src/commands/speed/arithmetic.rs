//! Which arithmetic `speed` times.

use anyhow::{Context as _, Result, bail};
use ovalis::{Hardening, Kernel};
use ovalis_backends::Backend;
use ovalis_keys::Algorithm;

use crate::options::one_of;

/// A back end, or the built-in one on a kernel with this name.
type Field = (Backend, Option<&'static str>);

const FIELDS: &[(&str, Field)] = &[
    ("montgomery", (Backend::Montgomery, None)),
    ("portable", (Backend::Montgomery, Some("portable"))),
    ("adx", (Backend::Montgomery, Some("adx"))),
    ("ifma", (Backend::Montgomery, Some("ifma"))),
    ("aarch64", (Backend::Montgomery, Some("aarch64"))),
    ("pmull", (Backend::Montgomery, Some("pmull"))),
    ("amns", (Backend::Amns, None)),
    ("gmp", (Backend::Gmp, None)),
];

#[derive(clap::Args, Clone, Copy)]
pub struct Arithmetic {
    /// The arithmetic: montgomery is the built-in one, on the fastest of its five kernels
    #[arg(long, value_name = "BACKEND", default_value = "montgomery", value_parser = one_of(FIELDS))]
    field: Field,
    /// Time the hardened setting
    #[arg(long)]
    hardened: bool,
}

impl Arithmetic {
    pub fn select_kernel(self) -> Result<()> {
        let (backend, kernel) = self.field;
        if !Backend::ALL.contains(&backend) {
            bail!(
                "unsupported: this build has no GMP; install libgmp-dev, and build with --features gmp"
            );
        }
        let Some(name) = kernel else { return Ok(()) };
        let found = Kernel::available().iter().find(|kernel| kernel.name() == name);
        Ok(found
            .with_context(|| format!("unsupported: this machine cannot run {name}"))?
            .select()?)
    }

    pub fn apply(self, algorithm: Algorithm) -> Result<Algorithm> {
        let (backend, _) = self.field;
        if backend == Backend::Montgomery && !self.hardened {
            return Ok(algorithm);
        }
        macro_rules! hardened {
            ($result:expr) => {{
                let plain = $result.with_context(|| algorithm.to_string())?;
                if self.hardened { plain.with_hardening(Hardening::OS) } else { plain }
            }};
        }
        Ok(match &algorithm {
            Algorithm::Ec(curve) => Algorithm::Ec(hardened!(backend.curve(curve))),
            &Algorithm::EdDsa(scheme) => Algorithm::EdDsa(hardened!(backend.eddsa(scheme))),
            &Algorithm::Xdh(scheme) => Algorithm::Xdh(hardened!(backend.xdh(scheme))),
            _ => bail!("unsupported: {algorithm} has only the built-in arithmetic"),
        })
    }

    /// Such as `adx` or `amns-hardened`.
    pub fn name(self) -> String {
        let name = match self.field.0 {
            Backend::Montgomery => Kernel::current().name(),
            backend => backend.name(),
        };
        format!("{name}{}", if self.hardened { "-hardened" } else { "" })
    }
}
