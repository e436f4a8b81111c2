//! `ovalis curve`, and curves of the user's own.

use ovalis_testkit::{Need, Test, bytes, data_json};
use serde_json::{Value, json};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("curves::every_listing_reads_back", &[], every_listing_reads_back),
    ("curves::published_entries_are_named", &[Need::Data], published_entries_are_named),
    ("curves::files_as_people_write_them", &[], files_as_people_write_them),
    ("curves::broken_parameters_are_named", &[], broken_parameters_are_named),
    ("curves::weak_curves_are_reported", &[], weak_curves_are_reported),
    ("curves::another_generator_is_another_curve", &[], another_generator_is_another_curve),
    ("curves::conversions_go_there_and_back", &[], conversions_go_there_and_back),
    ("curves::x25519_by_weierstrass_ecdh", OPENSSL, x25519_by_weierstrass_ecdh),
    ("curves::keys_on_an_edwards_curve", OPENSSL, keys_on_an_edwards_curve),
    ("curves::costs_follow_the_weights", &[], costs_follow_the_weights),
    ("curves::source_compiles", &[Need::Program("cc"), Need::Program("javac")], source_compiles),
];

/// y^2 = x^3 + 2x + 2 over GF(17) has 19 points.
const TINY: &str = "p = 17\na = 2\nb = 2\ngx = 5\ngy = 1\norder = 19\n";

fn report(sandbox: &Sandbox, line: &str) -> Value {
    serde_json::from_slice(&sandbox.run(&format!("ovalis curve {line} --json"))).unwrap()
}

fn check(sandbox: &Sandbox, file: impl AsRef<[u8]>) -> Value {
    sandbox.write("curve", file);
    report(sandbox, "check ./curve")
}

fn every_listing_reads_back() {
    let sandbox = Sandbox::new();
    let list = report(&sandbox, "list");
    assert_eq!(list.as_array().unwrap().len(), 109);
    for (index, entry) in list.as_array().unwrap().iter().enumerate() {
        let (name, format) = (entry["name"].as_str().unwrap(), ["toml", "json"][index % 2]);
        let file = sandbox.run(&format!("ovalis curve show {name} --format {format}"));
        assert_eq!(check(&sandbox, file)["name"], name);
    }
}

fn published_entries_are_named() {
    let sandbox = Sandbox::new();
    for entry in data_json("curves/curves.json")["curves"].as_array().unwrap() {
        assert_eq!(check(&sandbox, entry.to_string())["name"], entry["name"]);
    }
}

fn files_as_people_write_them() {
    let sandbox = Sandbox::new();
    let [p, b, x, y, n] = [
        "4451685225093714772084598273548427",
        "2061118396808653202902996166388514",
        "188281465057972534892223778713752",
        "3419875491033170827167861896082688",
        "4451685225093714776491891542548933",
    ];
    let hex = |decimal: &str| format!("{:X}", decimal.parse::<u128>().unwrap());
    let [hp, hb, hx, hy, hn] = [p, b, x, y, n].map(hex);
    let files = [
        format!(r#"{{"p": {p}, "a": -3, "b": {b}, "G": [{x}, {y}], "n": {n}, "h": 1}}"#),
        json!({"p": p, "a": "-3", "b": b, "generator": {"x": x, "y": y}, "order": n}).to_string(),
        json!({"P": hp, "A": "-3", "B": hb, "Gx": hx, "Gy": hy, "N": hn, "name": "P-256"})
            .to_string(),
        format!(
            "\u{feff}# It's mine\r\n[curve]\r\np = 0x{hp}\r\na = -3 # fast\r\nb = '0x{hb}'\r\ng = '040{hx}{hy}'\r\nn = {n}\r\n"
        ),
    ];
    let pasted =
        files.iter().map(|file| format!("```\r// Mine\r{}\r```", file.replace(" =", "\u{a0}=")));
    for file in files.iter().cloned().chain(pasted) {
        assert_eq!(check(&sandbox, &file)["name"], "secp112r1", "{file}");
    }
    let binary = "polynomial = [7, 1, 0]\na = 1\nb = 1\ngx = 31\ngy = 12\norder = 71\n";
    assert_eq!(check(&sandbox, binary)["cofactor"], "0x2");
}

fn broken_parameters_are_named() {
    let sandbox = Sandbox::new();
    let huge = format!("p = 1{}", "0".repeat(500_000));
    for (from, to, status, cause) in [
        ("p = 17", "p = 21", 1, "not a prime"),
        ("a = 2\nb = 2", "a = 0\nb = 0", 1, "discriminant"),
        ("b = 2", "b = 17", 1, "outside the field"),
        ("gy = 1", "gy = 2", 1, "not on the curve"),
        ("gy = 1", "gy = 257", 1, "outside the field"),
        ("order = 19", "order = 21", 1, "not an odd prime"),
        ("order = 19", "order = 23", 1, "does not have the order"),
        ("order = 19", "order = 31", 1, "Hasse"),
        ("order = 19", "order = 19\nh = 2", 1, "cofactor"),
        ("p = 17", "polynomial = [4, 2, 0]", 1, "not irreducible"),
        ("p = 17", &huge, 2, "640 bits"),
        ("p = 17", "polynomial = [100000000000, 1, 0]", 2, "640 bits"),
        ("order = 19", "", 2, "order is missing"),
        ("order = 19", "order = 19\nn = 23", 2, "differ"),
        ("gx = 5", "gx = 5.5", 2, "no whole number"),
        ("gx = 5", "gx = ", 2, "line 4"),
        ("gx = 5", "gx = 5\nform = 'round'", 2, "hessian"),
        ("gx = 5", "gx = 5\nversion = 2", 2, "version 2"),
    ] {
        sandbox.write("curve", TINY.replace(from, to));
        sandbox.fails("ovalis curve check curve", status, cause);
    }
}

fn weak_curves_are_reported() {
    let sandbox = Sandbox::new();
    let tiny = check(&sandbox, TINY);
    assert_eq!(
        [&tiny["trace"], &tiny["j_invariant"], &tiny["embedding_degree"]],
        [&json!("-1"), &json!("0x3"), &json!(9)]
    );
    let anomalous = check(&sandbox, "p = 1009\na = 2\nb = 45\ng = [920, 944]\nn = 1009");
    assert_eq!([&anomalous["anomalous"], &anomalous["strength"]], [&json!(true), &json!(0)]);
    let singular = check(&sandbox, "p = 1051\na = 1\nb = 0\ng = [373, 525]\nn = 263");
    assert_eq!(
        [&singular["supersingular"], &singular["embedding_degree"]],
        [&json!(true), &json!(2)]
    );
    assert_eq!(report(&sandbox, "check c2pnb272w1")["composite_degree"], true);
    assert!(sandbox.text("ovalis curve check alt_bn128").contains("pairing"));
}

fn another_generator_is_another_curve() {
    let sandbox = Sandbox::new();
    let mut curve = report(&sandbox, "show P-256");
    let point = sandbox.text("ovalis point mul --curve P-256 hex:02 --hex");
    (curve["gx"], curve["gy"]) = (point[2..66].into(), point[66..].into());
    let verdict = check(&sandbox, curve.to_string());
    assert_eq!(
        [&verdict["name"], &verdict["resembles"]["name"]],
        [&Value::Null, &json!("secp256r1")]
    );
    sandbox.run("ovalis keygen --curve curve -o key");
    sandbox.fails("ovalis key key --curve P-256", 2, "not for secp256r1");
}

fn conversions_go_there_and_back() {
    let sandbox = Sandbox::new();
    let point = sandbox.text("ovalis point mul --curve secp128r2 hex:1234 --hex");
    let j = report(&sandbox, "check secp128r2")["j_invariant"].clone();
    let mut degrees = Vec::new();
    for form in report(&sandbox, "forms secp128r2 --extensions").as_array().unwrap() {
        let (name, Some(degree)) = (form["form"].as_str().unwrap(), form["degree"].as_u64()) else {
            continue;
        };
        let convert = format!("convert secp128r2 --to {name}");
        if degree > 1 {
            sandbox.fails(&format!("ovalis curve {convert}"), 2, &format!("--degree {degree}"));
        } else {
            assert_eq!(
                check(&sandbox, sandbox.run(&format!("ovalis curve {convert}")))["j_invariant"],
                j
            );
        }
        let image =
            &report(&sandbox, &format!("{convert} --degree {degree} --point hex:{point}"))["point"];
        let names = if image["s"].is_null() { &["x", "y"][..] } else { &["s", "c", "d"] };
        let text =
            |name: &&str| image[name].to_string().replace(',', ":").replace(['"', '[', ']'], "");
        let coordinates = names.iter().map(text).collect::<Vec<_>>().join(",");
        let back = format!("ovalis curve {convert} --degree {degree} --hex --back");
        assert_eq!(sandbox.text(&format!("{back} {coordinates}")), point, "{name}");
        assert_eq!(sandbox.output(&format!("{back} 3,5,7")).status.code(), Some(2));
        degrees.push(degree);
    }
    assert!(degrees.len() >= 9 && degrees.contains(&2), "{degrees:?}");
    sandbox.fails("ovalis curve convert P-256 --to edwards", 2, "no point of order 2");
    sandbox.fails("ovalis curve convert K-233 --to edwards", 2, "binary field");
}

/// OpenSSL stands in for a card that has only ECDH.
fn x25519_by_weierstrass_ecdh() {
    let sandbox = Sandbox::new();
    for name in ["X25519", "X448"] {
        let convert = format!("ovalis curve convert {name} --to weierstrass");
        sandbox.run(&format!("openssl genpkey -algorithm {name} -out card"));
        sandbox.run(&format!("openssl genpkey -algorithm {name} -out peer"));
        sandbox.run("openssl pkey -in peer -pubout -out public");
        sandbox.run(&format!("{convert} --key card --force -o card.ec"));
        sandbox.run(&format!("{convert} --key public --force -o public.ec"));
        assert_eq!(
            sandbox.run(&format!("{convert} --key public --format raw")),
            sandbox.run("ovalis key public.ec --format raw")
        );
        sandbox.run("openssl pkeyutl -derive -inkey card.ec -peerkey public.ec -out x");
        assert_eq!(
            sandbox.run(&format!("{convert} --back x")),
            sandbox.run("openssl pkeyutl -derive -inkey card -peerkey public")
        );
    }
}

fn keys_on_an_edwards_curve() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve numsp256t1 -o key");
    sandbox.run("ovalis sign --key key m -o sig");
    sandbox.run("openssl dgst -sha256 -prverify key -signature sig m");
    let bare = sandbox.text("ovalis key key --public --format hex");
    sandbox.run(&format!("ovalis verify --curve numsp256t1 --key hex:{bare} --signature sig m"));
    assert_eq!(sandbox.run("ovalis point mul --curve numsp256t1 hex:01")[32], 13);
}

fn costs_follow_the_weights() {
    let sandbox = Sandbox::new();
    let first = |options| report(&sandbox, &format!("costs {options}"))[0].clone();
    assert_eq!([&first("")["M"], &first("")["weight"]], [&json!(12), &json!(13.6)]);
    assert_eq!(first("--square-weight 1")["weight"], 14.0);
    sandbox.fails("ovalis curve costs --square-weight NaN", 2, "a weight is");
}

fn source_compiles() {
    let sandbox = Sandbox::new();
    // Its order is a byte longer than its field, and its b of 7 must not shrink to one byte.
    let listing = report(&sandbox, "show secp160k1");
    let expected = ["b", "order"].map(|name| bytes(&listing[name].as_str().unwrap()[2..]));
    assert_eq!(expected.each_ref().map(Vec::len), [20, 21]);

    sandbox.run("ovalis curve show secp160k1 --format c -o curve.h");
    let calls =
        "fwrite(curve_b, 1, sizeof curve_b, stdout); fwrite(curve_n, 1, sizeof curve_n, stdout);";
    sandbox.write(
        "main.c",
        format!(
            "#include <stdio.h>\n#include \"curve.h\"\nint main(void) {{ {calls} return 0; }}\n"
        ),
    );
    sandbox.run("cc -std=c99 -Wall -Wextra -Werror main.c -o from-c");
    sandbox.run("ovalis curve show secp160k1 --format rust -o curve.rs");
    let call = "std::io::Write::write_all(&mut std::io::stdout(), &[&curve::CURVE_B[..], &curve::CURVE_N].concat())";
    sandbox.write("main.rs", format!("pub mod curve;\nfn main() {{ {call}.unwrap() }}"));
    sandbox.run("rustc -A dead_code main.rs -o from-rust");
    for program in ["from-c", "from-rust"] {
        assert_eq!(sandbox.run(sandbox.path(program).to_str().unwrap()), expected.concat());
    }

    // The methods of the Java Card interface that the classes call.
    let setter = |name| format!("void set{name}(byte[] buffer, short offset, short length);");
    let setters = ["FieldFP", "A", "B", "G", "R"].map(setter).concat();
    let others = "void setK(short k); void setFieldF2M(short e); void setFieldF2M(short a, short b, short c);";
    sandbox.write(
        "ECKey.java",
        format!("package javacard.security; public interface ECKey {{ {setters} {others} }}"),
    );
    for (curve, class) in [("P-521", "P"), ("K-163", "K"), ("B-233", "B"), ("Curve25519", "W")] {
        sandbox.run(&format!(
            "ovalis curve show {curve} --format javacard --name {class} -o {class}.java"
        ));
    }
    sandbox.run("javac -Werror -d classes ECKey.java P.java K.java B.java W.java");
}
