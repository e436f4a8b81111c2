//! Keys, curves and signatures as people save and paste them.

use ovalis_keys::armor::to_hex;
use ovalis_keys::{Bare, Encoding, Error, Format, Key, Reader, Signing, Verifying, curves};
use ovalis_testkit::SeededRng;

use crate::{pem, read_like, samples};

/// What editors and shells do to any text.
fn saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    vec![
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        format!("\n\n \t{text} \n\n").into(),
        format!("{text}\0").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

fn wrapped(text: &str, width: usize) -> String {
    let lines = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join("\n")
}

fn base64(bytes: &[u8]) -> String {
    <base64ct::Base64 as base64ct::Encoding>::encode_string(bytes)
}

/// Ways to write bytes as text.
fn armored(bytes: &[u8]) -> Vec<String> {
    let list = |item: fn(u8) -> String, between: &str| {
        bytes.iter().copied().map(item).collect::<Vec<_>>().join(between)
    };
    let (hex, digits) = (to_hex(bytes), base64(bytes));
    vec![
        hex.to_uppercase(),
        format!("0x{hex}"),
        format!("\"{hex}\""),
        wrapped(&hex, 60),
        list(|byte| format!("{byte:02X}"), " "),
        wrapped(&list(|byte| format!("{byte:02x}"), ":"), 45).replace('\n', "\n    "),
        list(|byte| format!("{byte:02X}"), "-"),
        list(|byte| format!("0x{byte:02x}"), ", "),
        list(|byte| format!("\\x{byte:02x}"), ""),
        format!(
            "/* a = {{1}} */\nconst uint8_t k[] = {{\n{},\n}};",
            list(|byte| format!("0x{byte:x}"), ",")
        ),
        format!(
            "byte[] k = new byte[] {{ {} }};",
            list(|byte| format!("(byte)0x{byte:02X}"), ", ")
        ),
        format!("[{}]", list(|byte| (byte as i8).to_string(), ", ")),
        wrapped(&digits, 76),
        digits.replace('+', "-").replace('/', "_").replace('=', ""),
        hex,
        digits,
    ]
}

/// What mail, JSON, YAML and source code do to PEM.
fn repasted(pem: &str) -> Vec<String> {
    let lines: Vec<_> = pem.lines().collect();
    let [begin, body @ .., end] = &lines[..] else { panic!("{pem}") };
    vec![
        pem.into(),
        pem.replace('\n', " "),
        pem.replace('\n', ""),
        pem.replace('\n', "\\n"),
        pem.replace('\n', "\\r\\n"),
        pem.replace('\n', "\n\n"),
        format!("key: |\n    {}", pem.replace('\n', "\n    ")),
        format!("> {}", pem.replace('\n', "\n> ")),
        format!("{{\"key\": \"{}\"}}", pem.replace('\n', "\\n").replace('/', "\\/")),
        format!("String k = \"{}\";", pem.replace('\n', "\\n\" +\n  \"")),
        format!("{begin}\n{}\n{end}", wrapped(&body.concat(), 37)),
        format!("Bag Attributes\n    friendlyName: Zoë\n{pem}-- \nRegards\n"),
        format!("{pem}{pem}"),
    ]
}

fn all_saved(texts: Vec<String>) -> impl Iterator<Item = Vec<u8>> {
    texts.into_iter().flat_map(|text| saved(&text))
}

#[test]
fn keys() {
    for key in samples(&mut SeededRng(2)) {
        let encoded = |format| key.encode(&Encoding::new(format)).ok();
        let (clean, der) = (pem(&key), encoded(Format::Der).unwrap());
        let mut texts = repasted(&clean);
        let bare = key.algorithm().curve().and(encoded(Format::Raw));
        for bytes in [Some(der.clone()), encoded(Format::Cose), bare].into_iter().flatten() {
            texts.extend(armored(&bytes));
        }
        let lines = [Format::Jwk, Format::Ssh].into_iter().filter_map(encoded);
        texts.extend(lines.map(|line| String::from_utf8(line.to_vec()).unwrap()));
        let padded = [&[0; 11][..], &[0xff; 3], b"\r\n"].map(|padding| [&der, padding].concat());
        for file in all_saved(texts).chain(padded) {
            let read = read_like(&key, &file).map_err(|fault| fault.to_string());
            assert_eq!(read.as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn curve_files() {
    for name in ["brainpoolP256t1", "sect283k1"] {
        let curve = curves::named(name).unwrap();
        let pem = String::from_utf8(
            curves::encode(&curve, &Encoding::new(Format::Pem)).unwrap().to_vec(),
        )
        .unwrap();
        for file in all_saved(
            [
                repasted(&pem),
                armored(&curves::encode(&curve, &Encoding::new(Format::Der)).unwrap()),
            ]
            .concat(),
        ) {
            assert_eq!(curves::read(&file).unwrap(), curve);
        }
    }
}

#[test]
fn signatures() {
    for key in samples(&mut SeededRng(3)) {
        let Key::Private(key) = key else { continue };
        let (key, public) =
            (key.clone().with_policy(ovalis::Policy::Legacy), key.public_key().unwrap());
        if key.algorithm().to_string().starts_with('X') {
            continue;
        }
        let signature = key.sign(b"m".into(), &Signing::default()).unwrap();
        let mut options = Verifying::default();
        options.policy = ovalis::Policy::Legacy;
        let verify = |message: &[u8], file: &[u8]| public.verify(message.into(), file, &options);
        for file in all_saved(armored(&signature)) {
            assert!(verify(b"m", &file).is_ok(), "{}", String::from_utf8_lossy(&file));
        }
        // Only the armour is forgiven, and the message is never reinterpreted.
        assert!(verify(b"m", &[&signature[..], &[0]].concat()).is_err());
        assert!(saved("m")[3..].iter().all(|message| verify(message, &signature).is_err()));
    }
}

#[test]
fn numbers_with_a_zero_too_many_or_too_few() {
    let reader = Reader::new().with_curve(curves::named("P-256").unwrap());
    let read = |text: &str| pem(&reader.key(text.as_bytes(), Bare::Either).unwrap().key);
    let short = format!("0{}", "c".repeat(61));
    let clean = read(&format!("00{short}"));
    for scalar in [&short[1..], &short, &format!("0000{short}")] {
        assert_eq!(read(scalar), clean);
    }
    // 379 G has an x that starts with a zero byte.
    let key = Key::Public(reader.private_key(b"017b").unwrap().public_key().unwrap());
    let point = key.encode(&Encoding::new(Format::Raw)).unwrap();
    let (x, y) = (base64(&point[2..33]), base64(&[&[0], &point[33..]].concat()));
    assert_eq!(read(&format!(r#"{{"kty":"EC","crv":"P-256","x":"{x}","y":"{y}"}}"#)), pem(&key));

    // p has 33 bytes in DER. Without its sign byte it is the same curve.
    let curve = curves::named("P-256").unwrap();
    let der = to_hex(&curves::encode(&curve, &Encoding::new(Format::Der)).unwrap());
    let unsigned =
        der.replace("3081e0", "3081df").replace("302c06", "302b06").replacen("022100", "0220", 1);
    assert!(unsigned.len() < der.len() && curves::read(unsigned.as_bytes()).unwrap() == curve);
}

#[test]
fn what_is_ambiguous_is_named() {
    let reader = Reader::new().with_curve(curves::named("P-256").unwrap());
    let fault = |text: &str| reader.key(text.as_bytes(), Bare::Either).unwrap_err();
    assert!(matches!(fault("a = {1, 2}; b = {3, 4};"), Error::Ambiguous(_)));
    assert!(fault("form = 1\npolynomial = [163, 7]").to_string().contains("assignments"));
    assert!(fault("{ 010, 2 }").to_string().contains("item 1"));
    assert!(fault("04 a1 b2 c3 O4 e5").to_string().contains("'O' is not a hex digit"));
}
