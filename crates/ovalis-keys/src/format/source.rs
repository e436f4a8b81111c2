//! Keys and curves as source code. Every number has its full width, and no text from a file is written.

use std::fmt::Write;

use ovalis::Curve;
use ovalis::curve::{Form, SubgroupPoint};
use ovalis::int::Uint;

use super::parts::{Family, Parts};
use super::source_name;
use crate::curve_form::form_name;
use crate::curve_name::label;
use crate::error::invalid;
use crate::text::Text;
use crate::{Buffer, Encoding, Error, Format, Key, Result};

/// A constant: its name, the Java Card method that takes it, and its bytes.
struct Array(&'static str, &'static str, Buffer);

pub fn encode(key: &Key, encoding: &Encoding) -> Result<Buffer> {
    let (parts, is_java) = (Parts::of(key)?, encoding.format == Format::JavaCard);
    let kind = if matches!(key, Key::Private(_)) { "private" } else { "public" };
    let name = name(encoding, "KeyData", &format!("{kind}_key"))?;
    let curve = parts.curve.as_ref().filter(|_| parts.family == Family::Ec);
    let mut arrays = match curve {
        // A card may have no curve of its own.
        Some(curve) if is_java || encoding.explicit => curve_arrays(curve, is_java),
        _ => Vec::new(),
    };
    arrays.extend(key_arrays(key, &parts, encoding.compressed)?);

    let loader = if is_java { Loader::new(key, &parts, curve)? } else { None };
    write(encoding.format, &name, &format!("A {kind} key for {}", key.algorithm()), &arrays, loader)
}

pub fn encode_curve(curve: &Curve, encoding: &Encoding) -> Result<Buffer> {
    let is_java = encoding.format == Format::JavaCard;
    let loader = is_java.then(|| Loader::for_curve(curve, "ECKey")).transpose()?;
    let subject = format!("The parameters of {} in {} form", label(curve), form_name(curve));
    let name = name(encoding, "CurveData", "curve")?;
    write(encoding.format, &name, &subject, &curve_arrays(curve, is_java), loader)
}

fn name(encoding: &Encoding, class: &str, prefix: &str) -> Result<String> {
    let default = if encoding.format == Format::JavaCard { class } else { prefix };
    source_name::check(encoding.name.as_deref().unwrap_or(default), encoding.format)
        .map(str::to_owned)
}

fn write(
    format: Format,
    name: &str,
    subject: &str,
    arrays: &[Array],
    loader: Option<Loader>,
) -> Result<Buffer> {
    // With room for all of it, so that no copy of a secret is left behind.
    let len: usize = arrays.iter().map(|array| 16 * array.2.len() + 2 * name.len()).sum();
    let mut code = Text::new(String::with_capacity(len + 4096));
    let comment = format!("{subject}, written by ovalis.");
    let constant = |array: &Array| match arrays.len() {
        1 => name.to_owned(),
        _ => format!("{name}_{}", array.0),
    };
    let written = match format {
        Format::C => write!(code, "/* {comment} */\n#include <stdint.h>\n").and_then(|()| {
            arrays.iter().try_for_each(|array| {
                write!(code, "\nconst uint8_t {}[{}] = {{", constant(array), array.2.len())?;
                write_bytes(&mut code, &array.2, "    ", "", 12)?;
                writeln!(code, "}};")
            })
        }),
        Format::Rust => writeln!(code, "// {comment}").and_then(|()| {
            arrays.iter().try_for_each(|array| {
                let constant = constant(array).to_ascii_uppercase();
                write!(code, "\npub const {constant}: [u8; {}] = [", array.2.len())?;
                write_bytes(&mut code, &array.2, "    ", "", 16)?;
                writeln!(code, "];")
            })
        }),
        _ => writeln!(code, "// {comment}")
            .and_then(|()| write_class(&mut code, name, arrays, loader)),
    };
    written.map_err(|cause| invalid("source", cause))?;
    Ok(code.as_bytes().to_vec().into())
}

fn curve_arrays(curve: &Curve, is_java: bool) -> Vec<Array> {
    let parameters = curve.parameters();
    let bytes = |value: Uint, len| Buffer::new(value.to_be_bytes(len).to_vec());
    let shortest = |value: Uint| bytes(value, value.bits_vartime().div_ceil(8));
    let field = if parameters.form == Form::Binary { ("f", "") } else { ("p", "setFieldFP") };
    let second = if parameters.form == Form::TwistedEdwards { "d" } else { "b" };
    // jCardSim misreads an order that is shorter than the field, as sect233k1's is.
    let order_len = curve.scalar_bytes().max(if is_java { curve.field_bytes() } else { 0 });
    vec![
        Array(field.0, field.1, shortest(parameters.modulus)),
        Array("a", "setA", bytes(parameters.a, curve.field_bytes())),
        Array(second, "setB", bytes(parameters.b, curve.field_bytes())),
        Array("g", "setG", SubgroupPoint::generator(curve).to_sec1().to_vec().into()),
        Array("n", "setR", bytes(parameters.order, order_len)),
        Array("h", "", shortest(parameters.cofactor)),
    ]
}

fn key_arrays(key: &Key, parts: &Parts, compressed: bool) -> Result<Vec<Array>> {
    let part =
        |name, setter| Ok::<_, Error>(Array(name, setter, parts.need(name)?.to_vec().into()));
    Ok(match (parts.family, key) {
        (Family::Rsa, Key::Public(_)) => vec![part("n", "setModulus")?, part("e", "setExponent")?],
        (Family::Rsa, Key::Private(_)) => vec![
            part("n", "")?,
            part("e", "")?,
            part("d", "")?,
            part("p", "setP")?,
            part("q", "setQ")?,
            part("dp", "setDP1")?,
            part("dq", "setDQ1")?,
            part("qi", "setPQ")?,
        ],
        (_, Key::Public(key)) => vec![Array("w", "setW", key.to_bytes(compressed)?.into())],
        (_, Key::Private(_)) => vec![Array("s", "setS", parts.need("d")?.to_vec().into())],
    })
}

/// What a Java Card method needs in order to fill a key object.
struct Loader {
    interface: &'static str,
    bits: usize,
    /// The calls that take no array, to go before and after those that do.
    calls: [Option<String>; 2],
}

impl Loader {
    /// Java Card 3.0 has no key objects for the curves of RFC 7748 and 8032.
    fn new(key: &Key, parts: &Parts, curve: Option<&Curve>) -> Result<Option<Self>> {
        let is_private = matches!(key, Key::Private(_));
        if parts.family == Family::Rsa {
            let interface = if is_private { "RSAPrivateCrtKey" } else { "RSAPublicKey" };
            let bits = 8 * parts.need("n")?.len();
            return Ok(Some(Self { interface, bits, calls: [None, None] }));
        }
        let interface = if is_private { "ECPrivateKey" } else { "ECPublicKey" };
        curve.map(|curve| Self::for_curve(curve, interface)).transpose()
    }

    fn for_curve(curve: &Curve, interface: &'static str) -> Result<Self> {
        let (parameters, bits) = (curve.parameters(), curve.field_bits());
        let terms = (1..bits).rev().filter(|&i| parameters.modulus.bit(i).is_true_vartime());
        let terms: Vec<_> = terms.map(|exponent| format!("(short) {exponent}")).collect();
        let field = match (parameters.form, terms.len()) {
            (Form::Weierstrass, _) => None,
            (Form::Binary, 1 | 3) => Some(format!("setFieldF2M({})", terms.join(", "))),
            _ => return Err(Error::Unsupported("this form of curve on Java Card".into())),
        };
        // A cofactor that does not fit a short is left unset; only cofactor ECDH needs it.
        let cofactor = (parameters.cofactor.bits_vartime() <= 16)
            .then(|| format!("setK((short) {})", parameters.cofactor.words()[0]));
        Ok(Self { interface, bits, calls: [field, cofactor] })
    }
}

fn write_class(
    code: &mut String,
    name: &str,
    arrays: &[Array],
    loader: Option<Loader>,
) -> std::fmt::Result {
    if let Some(Loader { interface, .. }) = loader {
        writeln!(code, "import javacard.security.{interface};")?;
    }
    writeln!(code, "\nfinal class {name} {{")?;
    if let Some(Loader { bits, .. }) = loader {
        writeln!(code, "    static final short LENGTH = {bits};")?;
    }
    // Memory on a card is scarce, so what no method takes is left out.
    let arrays = || arrays.iter().filter(|array| !array.1.is_empty());
    for Array(name, _, bytes) in arrays() {
        write!(code, "\n    static final byte[] {} = {{", name.to_ascii_uppercase())?;
        write_bytes(code, bytes, "        ", "(byte) ", 6)?;
        writeln!(code, "    }};")?;
    }
    if let Some(Loader { interface, calls: [first, last], .. }) = loader {
        writeln!(code, "\n    static void load({interface} key) {{")?;
        let mut calls: Vec<_> = first.into_iter().collect();
        for Array(name, setter, _) in arrays() {
            let name = name.to_ascii_uppercase();
            calls.push(format!("{setter}({name}, (short) 0, (short) {name}.length)"));
            calls.extend(last.clone().filter(|_| *setter == "setR"));
        }
        calls.iter().try_for_each(|call| writeln!(code, "        key.{call};"))?;
        writeln!(code, "    }}")?;
    }
    writeln!(code, "}}")
}

fn write_bytes(
    code: &mut String,
    bytes: &[u8],
    indent: &str,
    cast: &str,
    per_line: usize,
) -> std::fmt::Result {
    for (index, &byte) in bytes.iter().enumerate() {
        if index % per_line == 0 {
            write!(code, "\n{indent}")?
        } else {
            code.push(' ')
        }
        // The formatter would branch on a secret digit.
        write!(code, "{cast}0x{},", *Text::new(crate::armor::to_hex(&[byte])))?;
    }
    writeln!(code)
}
