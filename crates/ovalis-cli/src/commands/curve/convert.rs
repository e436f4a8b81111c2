use std::cell::Cell;
use std::ffi::OsString;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use ovalis::forms::{AnyPrime, Conversion, Equation, MAX_DEGREE, Number};
use ovalis::int::Uint;
use ovalis::{Curve, Error, xdh};
use ovalis_keys::curves::{self, Listing};
use ovalis_keys::{Bare, Reader, armor};

use super::forms::{least_extension, obstacle};
use super::show::ParameterOutput;
use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveName, ProtectionOptions};
use crate::output::Content;

/// Write a curve in another form, and map points there and back
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ovalis curve convert Curve25519 --to weierstrass --format javacard"
)]
pub struct Arguments {
    /// A name, an OID or a parameter file
    #[arg(value_name = "C")]
    curve: CurveName,
    /// A form that `ovalis curve forms` lists
    #[arg(long, value_name = "FORM", value_parser = curves::equation_named)]
    to: Equation,
    /// Work over GF(p^K)
    #[arg(long, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=MAX_DEGREE as i64))]
    degree: u8,
    /// Also list the image of this point
    #[arg(long, group = "subject")]
    point: Option<Input>,
    /// Write only the point that has this image: its coordinates in hex with commas between
    /// (c0:c1:c2 over an extension), a SEC 1 point, or an ECDH secret
    #[arg(long, group = "subject", value_name = "POINT")]
    back: Option<OsString>,
    /// Write only this X25519 or X448 key, as an ECDH key on the Weierstrass form
    #[arg(long, group = "subject")]
    key: Option<Input>,
    #[command(flatten)]
    protection: ProtectionOptions,
    #[command(flatten)]
    output: ParameterOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let (curve, equation, degree) =
        (arguments.curve.load()?, arguments.to, arguments.degree.into());
    let lacks = |reason| {
        let way_out = least_extension(&curve, equation).filter(|&least| least != degree);
        let way_out =
            way_out.map_or(String::new(), |k| format!("; add --degree {k} for GF(p^{k})"));
        anyhow!("{} has no {} form: {reason}{way_out}", curves::label(&curve), equation.name())
    };
    if curves::equation_of(&curve).is_none() {
        return Err(lacks(obstacle(&curve, equation, degree)?.unwrap_or_default()));
    }
    let field = AnyPrime::new(&curve.parameters().modulus)?;
    let conversion = match Conversion::new(&field, &curve, equation, degree) {
        Err(Error::NoSuchForm(reason)) => return Err(lacks(reason)),
        other => other?,
    };

    let output = &arguments.output;
    if let Some(image) = arguments.back {
        let (bytes, content) = back(&curve, &conversion, image, context).context("--back")?;
        return output.binary.bytes(&bytes, content);
    }
    if let Some(key) = &arguments.key {
        ensure!((equation, degree) == (Equation::Weierstrass, 1), "--key needs --to weierstrass");
        let found = context.key(key, Some(&curve), Bare::Either)?;
        let mut encoding = output.encoding().unwrap_or_default();
        let key = arguments.protection.apply(found, &mut encoding, context);
        return output.binary.key(&key.to_weierstrass()?, &encoding);
    }
    if output.encoding().is_some() {
        ensure!(arguments.point.is_none(), "only TOML and JSON can list a point");
        let converted =
            conversion.to_curve().map_err(|_| anyhow!("only TOML and JSON have this form"))?;
        return output.curve(&converted);
    }
    let read = |point: &Input| context.parse(point, Some(&curve), Reader::point);
    let point = arguments.point.as_ref().map(read).transpose()?;
    output.listing(&Listing::converted(&curve, &conversion, point.as_ref())?)
}

/// The SEC 1 point, or for a shared secret the secret that the curve's own scheme gives.
fn back(
    curve: &Curve,
    conversion: &Conversion<AnyPrime>,
    image: OsString,
    context: &Context,
) -> Result<(Vec<u8>, Content)> {
    let (len, is_secret) = (curve.field_bytes(), Cell::new(false));
    let coordinates: Vec<Number> = match image.to_str().filter(|text| text.contains(',')) {
        Some(text) => {
            text.trim_start_matches("hex:").split(',').map(number).collect::<Result<_>>()?
        }
        None => {
            let target = conversion
                .to_curve()
                .map_err(|_| anyhow!("give the coordinates, with commas between"))?;
            let point =
                context.parse(&image.into(), Some(&target), |reader, bytes| {
                    match reader.scalar(bytes) {
                        Ok(x)
                            if x.len() == len && conversion.equation() == Equation::Weierstrass =>
                        {
                            is_secret.set(true);
                            reader.point(armor::to_hex(&[&[2], x.as_slice()].concat()).as_bytes())
                        }
                        _ => reader.point(bytes),
                    }
                })?;
            let bytes = point.to_sec1();
            if bytes.len() == 1 {
                return Ok((bytes.to_vec(), Content::Ordinary));
            }
            bytes[1..]
                .chunks(len)
                .map(|part| number(&armor::to_hex(part)))
                .collect::<Result<_>>()?
        }
    };
    let point = conversion.back(&conversion.point(&coordinates)?)?.to_sec1();
    if !is_secret.get() {
        // A whole point may be a shared secret too.
        return Ok((point.to_vec(), Content::Secret));
    }
    if curves::equation_of(curve) == Some(Equation::TwistedEdwards) {
        bail!("x alone does not fix a point of an Edwards curve; give the whole point");
    }
    let mut secret = point[1..=len].to_vec();
    if xdh::Algorithm::for_curve(curve).is_some() {
        secret.reverse();
    }
    Ok((secret, Content::Secret))
}

fn number(text: &str) -> Result<Number> {
    let mut number = [Uint::ZERO; MAX_DEGREE];
    ensure!(text.split(':').count() <= MAX_DEGREE, "a coordinate has more than {MAX_DEGREE} parts");
    for (out, digits) in number.iter_mut().zip(text.split(':')) {
        *out = Uint::from_be_bytes(&armor::number_from_hex(digits)?)
            .context("a coordinate is too long")?;
    }
    Ok(number)
}
