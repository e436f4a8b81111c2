//! Naming a curve.

use std::ffi::OsString;

use anyhow::Result;
use ovalis::Curve;
use ovalis_keys::curves;

use crate::input::Input;

/// A curve's name, OID or parameter file. Use it as the type of a `clap` argument.
#[derive(Clone)]
pub struct CurveName(OsString);

impl From<OsString> for CurveName {
    fn from(argument: OsString) -> Self {
        Self(argument)
    }
}

impl CurveName {
    /// A name wins over a file of that name, so such a file is given as `./NAME`.
    pub fn load(&self) -> Result<Curve> {
        let name = self.0.to_string_lossy();
        let input = Input::from(self.0.clone());
        if name.starts_with(['.', '/']) {
            return input.parse(curves::read);
        }
        let is_name =
            matches!(&input, Input::File(path) if !path.is_file() && !looks_like_path(&name));
        match curves::named(&name) {
            Err(_) if !is_name => input.parse(curves::read),
            named => Ok(named?),
        }
    }
}

/// A dot marks a file's extension, unless the whole is an OID.
fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\']) || (name.contains('.') && name.contains(char::is_alphabetic))
}

/// `--curve`, for commands that take keys.
#[derive(clap::Args)]
pub struct CurveOption {
    /// The curve of a bare key: a name, an OID or a parameter file
    #[arg(long, value_name = "C")]
    curve: Option<CurveName>,
}

impl CurveOption {
    pub fn load(&self) -> Result<Option<Curve>> {
        self.curve.as_ref().map(CurveName::load).transpose()
    }
}
