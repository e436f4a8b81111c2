//! Key formats, exchanged both ways with the tools that make them.

use ovalis_testkit::{Need, Test, bytes};

use crate::sandbox::{OPENSSL, Sandbox};

const SSH: &[Need] = &[Need::Program("ssh-keygen")];

pub const TESTS: &[Test] = &[
    ("formats::published_keys", &[Need::Data], published_keys),
    ("formats::encrypted_by_openssl", OPENSSL, encrypted_by_openssl),
    ("formats::encrypted_by_us", OPENSSL, encrypted_by_us),
    ("formats::openssh", SSH, openssh),
    ("formats::openssh_as_it_is_kept", SSH, openssh_as_it_is_kept),
    ("formats::jwk", &[Need::Program("jose")], jwk),
    ("formats::cose", &[], cose),
    ("formats::card_replies", OPENSSL, card_replies),
    ("formats::source_code_compiles", &[Need::Program("cc")], source_code_compiles),
    ("formats::java_card_source", &[], java_card_source),
    ("formats::what_is_no_key", OPENSSL, what_is_no_key),
];

fn published_keys() {
    let sandbox = Sandbox::new();
    let index = ovalis_testkit::data_json("keys/index.json");
    let mut count = 0;
    for row in index.as_array().unwrap() {
        let Some(expected) = row["public"].as_str().or(row["n"].as_str()) else { continue };
        let file = ovalis_testkit::data(&format!("keys/{}", row["file"].as_str().unwrap()));
        sandbox.write("key", std::fs::read(file).unwrap());
        assert_eq!(sandbox.text("ovalis key key --public --format hex"), expected, "{row}");
        count += 1;
    }
    assert!(count >= 17);
}

fn encrypted_by_openssl() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong", "other\n");
    sandbox.run("openssl ecparam -name sect233k1 -genkey -noout -out ec");
    sandbox.run("openssl genrsa -out rsa 1024");
    for key in ["ec", "rsa"] {
        let clean = sandbox.run(&format!("ovalis key {key}"));
        for recipe in [
            "pkcs8 -topk8",
            "pkcs8 -topk8 -outform der",
            "pkcs8 -topk8 -v2 aes-128-cbc -v2prf hmacWithSHA1",
            "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA512",
            "pkcs8 -topk8 -scrypt -scrypt_N 1024",
            "pkey -traditional -aes128",
            "pkey -traditional -aes192",
            "pkey -traditional -aes256",
            "pkey -traditional -des3",
        ] {
            sandbox.run(&format!("openssl {recipe} -in {key} -passout pass:pässword -out locked"));
            sandbox.write("right", "pässword");
            assert_eq!(
                sandbox.run("ovalis key locked --password-file right --no-password"),
                clean,
                "{recipe}"
            );
            sandbox.fails("ovalis key locked --password-file wrong", 2, "password is wrong");
            sandbox.fails("ovalis key locked", 2, "--password-file");
        }
    }
    let utf16: Vec<u8> = "\u{feff}pässword\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["pässword\r\n".as_bytes(), "\u{feff}pässword\nmore".as_bytes(), &utf16] {
        sandbox.write("right", saved);
        sandbox.run("ovalis sign --legacy --key locked --password-file right m");
    }
    sandbox.write("spaced", "pässword \n");
    let refusal = sandbox.output("ovalis key locked --password-file spaced");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("ends with a space"));
    sandbox.run("openssl pkcs8 -topk8 -v1 PBE-SHA1-3DES -in ec -passout pass:x -out old");
    sandbox.fails("ovalis key old", 2, "unsupported: keys encrypted with PBES1");
}

fn encrypted_by_us() {
    let sandbox = Sandbox::new();
    sandbox.write("first", "one password\n");
    sandbox.write("second", "another\n");
    sandbox.run("ovalis keygen --curve P-384 --password-file first -o locked");
    assert!(sandbox.read("locked").starts_with(b"-----BEGIN ENCRYPTED PRIVATE KEY-----"));
    let clean = sandbox.run("openssl pkey -in locked -passin file:first");
    sandbox.run(
        "ovalis key locked --password-file first --new-password-file second --format der -o der",
    );
    assert_eq!(sandbox.run("openssl pkcs8 -inform der -in der -passin file:second"), clean);

    sandbox.write("clean", clean);
    sandbox.write("empty", "\n");
    sandbox.fails("ovalis key clean --encrypt", 2, "--password-file");
    sandbox.fails("ovalis key clean --encrypt --password-file empty", 2, "empty");
    sandbox.fails("ovalis key clean --encrypt --format jwk --password-file first", 2, "only pem");
    sandbox.fails("ovalis key clean --encrypt --public --password-file first", 2, "public key");
}

fn openssh() {
    let sandbox = Sandbox::new();
    sandbox.write("right", "secret\n");
    for (index, (kind, cipher)) in [
        ("ecdsa -b 256", "aes256-ctr"),
        ("ecdsa -b 384", "aes128-cbc"),
        ("ecdsa -b 521", "chacha20-poly1305@openssh.com"),
        ("rsa -b 1024", "aes256-gcm@openssh.com"),
        ("ed25519", "3des-cbc"),
    ]
    .into_iter()
    .enumerate()
    {
        let key = format!("key{index}");
        sandbox
            .run(&format!("ssh-keygen -q -t {kind} -Z {cipher} -a 2 -N secret -C note -f {key}"));
        let line = String::from_utf8(sandbox.read(&format!("{key}.pub"))).unwrap();
        let line = line.strip_suffix(" note\n").unwrap();
        assert_eq!(sandbox.text(&format!("ovalis key {key}.pub --format ssh")), line);
        sandbox.fails(&format!("ovalis key {key} --password-file m"), 2, "password is wrong");

        // Through PKCS#8, and back to ssh-keygen, which signs with it.
        sandbox
            .run(&format!("ovalis key {key} --password-file right --no-password --force -o pkcs8"));
        sandbox.run("ovalis key pkcs8 --format ssh --force -o ours");
        assert_eq!(sandbox.text("ssh-keygen -y -f ours"), line);
        sandbox.run(&format!("ssh-keygen -q -s ours -I id {key}.pub"));
        assert_eq!(sandbox.text(&format!("ovalis key {key}-cert.pub --format ssh")), line);
    }
    sandbox.run("ovalis key pkcs8 --format ssh --encrypt --password-file right -o locked");
    assert!(!sandbox.output("ssh-keygen -y -P other -f locked").status.success());
    assert_eq!(
        sandbox.run("ssh-keygen -y -P secret -f locked"),
        sandbox.run("ssh-keygen -y -f ours")
    );
    sandbox.fails("ovalis keygen --curve brainpoolP256r1 --format ssh", 2, "unsupported");
}

fn openssh_as_it_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.run("ssh-keygen -q -t ecdsa -a 1 -N secret -C me@home -f key");
    sandbox.write("pkcs8", sandbox.run("ssh-keygen -e -m PKCS8 -f key.pub"));
    let line = String::from_utf8(sandbox.read("key.pub")).unwrap();
    for text in [
        sandbox.text("ssh-keygen -e -f key.pub"),
        format!("# mine\ncommand=\"ls -l\",no-pty {line}"),
        format!("example.org,192.0.2.1 {line}{line}"),
        format!("{}\r\n{}\r\n{}", &line[..70], &line[70..133], &line[133..]),
        line.split(' ').nth(1).unwrap().to_owned(),
    ] {
        sandbox.write("kept", &text);
        assert_eq!(sandbox.run("ovalis key kept"), sandbox.read("pkcs8"), "{text}");
    }
    sandbox.write("password", "secret");
    sandbox.run("ovalis key key --password-file password --no-password --format ssh -o open");
    sandbox.run("ssh-keygen -q -Y sign -n file -f open m");
    sandbox.fails("ovalis verify --key key.pub --signature m.sig m", 2, "ssh-keygen -Y verify");
    sandbox.write("short", &line[..100]);
    sandbox.fails("ovalis key short", 2, "cut short");
}

fn jwk() {
    let sandbox = Sandbox::new();
    for (algorithm, options) in [("ES256", ""), ("ES512", ""), ("RS256", "--padding pkcs1")] {
        sandbox.run(&format!("jose jwk gen -i {{\"alg\":\"{algorithm}\"}} -o theirs"));
        sandbox.fails("ovalis key theirs --force -o pkcs8", 2, algorithm);
        sandbox.run("ovalis key theirs --unrestricted --force -o pkcs8");
        sandbox.run("ovalis key pkcs8 --format jwk --force -o ours");
        sandbox.run("ovalis key pkcs8 --format jwk --public --force -o public");
        assert_eq!(sandbox.run("jose jwk thp -i public"), sandbox.run("jose jwk thp -i theirs"));

        let header = format!("{{\"protected\":{{\"alg\":\"{algorithm}\"}}}}");
        let token = sandbox.text(&format!("jose jws sig -I m -k ours -s {header} -c"));
        let (signed, signature) = token.rsplit_once('.').unwrap();
        sandbox.write("signed", signed);
        sandbox.write("sig", signature);
        sandbox.run(&format!("ovalis verify --key theirs --signature sig {options} signed"));
    }
    let key = sandbox.text("ovalis key public --format jwk");
    sandbox.write("set", format!("{{ \"keys\": [\r\n{key}\r\n] }}"));
    assert_eq!(sandbox.text("ovalis key set --format jwk"), key);
    sandbox.write("fenced", format!("The key:\n```json\n{key}\n```\n"));
    assert_eq!(sandbox.text("ovalis key fenced --format jwk"), key);
    sandbox.write("untyped", key.replace("kty", "type"));
    sandbox.fails("ovalis key untyped", 2, "has no kty");
    sandbox.write("set", format!("{{\"keys\":[{key},{key}]}}"));
    sandbox.fails("ovalis key set", 2, "set of 2 keys");
    sandbox.write("shared", r#"{"kty":"oct","k":"AAAA"}"#);
    sandbox.fails("ovalis key shared", 2, "unsupported");

    // The public key of d = 1, beside d = 2.
    let one = sandbox.text("ovalis key hex:01 --curve P-256 --format jwk");
    sandbox.write("mixed", one.replace("AAE\"", "AAI\""));
    sandbox.fails("ovalis key mixed", 2, "does not match");
}

/// The first key of RFC 9052, appendix C.7.1.
fn cose() {
    let sandbox = Sandbox::new();
    let x = "65eda5a12577c2bae829437fe338701a10aaa375e1bb5b5de108de439c08551d";
    let y = "1e52ed75701163f7f9e40ddf9f341b3dc9ba860af7e0ca7ca7e9eecd0084d19c";
    let (plain, compressed) =
        (format!("a401022001215820{x}225820{y}"), format!("a401022001215820{x}22f4"));
    let of_fido = format!("a5010203262001215820{x}225820{y}");
    for key in [&plain, &compressed, &of_fido] {
        sandbox.write("key", bytes(key));
        assert_eq!(sandbox.text("ovalis key key --format hex"), format!("04{x}{y}"));
    }
    assert_eq!(sandbox.run("ovalis key key --format cose"), bytes(&of_fido));
    sandbox.write("key", bytes(&compressed));
    assert_eq!(sandbox.run("ovalis key key --format cose"), bytes(&plain));
    assert_eq!(sandbox.run("ovalis key key --format cose --compressed"), bytes(&compressed));
    sandbox.fails(&format!("ovalis key hex:{}", &of_fido[..100]), 2, "cut short");
    sandbox.fails(&format!("ovalis key hex:a5{}2002", &plain[2..]), 2, "repeated");
}

fn card_replies() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name brainpoolP256r1 -genkey -out key");
    let spki = sandbox.run("openssl pkey -in key -pubout");
    let point = sandbox.text("ovalis key key --public --format hex");
    for reply in [
        format!("7f49438641{point}"),
        format!("7f49438641{point}9000"),
        format!("7f498200458682 0041{point}").replace(' ', ""),
        format!("7f494e06092b24030302080101078641{point}"),
    ] {
        assert_eq!(sandbox.run(&format!("ovalis key hex:{reply}")), spki, "{reply}");
    }
    let xy = &point[2..];
    for bare in [format!("0441{point}"), format!("{point}9000"), xy.into(), format!("{xy}9000")] {
        assert_eq!(sandbox.run(&format!("ovalis key hex:{bare} --curve bp256r1")), spki);
        sandbox.fails(&format!("ovalis key hex:{bare}"), 2, "point on brainpoolP256r1");
        sandbox.fails(
            &format!("ovalis key hex:{bare} --curve P-256"),
            2,
            "lies on brainpoolP256r1",
        );
    }
    sandbox.fails(&format!("ovalis key hex:7f49438641{}6110", &point[..98]), 2, "GET RESPONSE");

    // With and without the sign byte that makes the modulus 257 bytes long.
    sandbox.run("openssl genrsa -out rsa 2048");
    let n = sandbox.text("openssl rsa -in rsa -modulus -noout").replace("Modulus=", "");
    for head in ["7f4982010981820100", "7f4982010a8182010100"] {
        let ours = sandbox.run(&format!("ovalis key hex:{head}{n}82030100019000"));
        assert_eq!(ours, sandbox.run("openssl pkey -in rsa -pubout"));
    }
}

/// Each program prints the array, which for d = 1 is nearly all leading zeros.
fn source_code_compiles() {
    let sandbox = Sandbox::new();
    let key = "ovalis key hex:01 --curve secp160r1 --force";
    sandbox.run(&format!("{key} --format c --name my_key -o key.h"));
    let main = "int main(void) { fwrite(my_key, 1, sizeof my_key, stdout); return 0; }\n";
    sandbox.write("main.c", format!("#include <stdio.h>\n#include \"key.h\"\n{main}"));
    sandbox.run("cc -std=c99 -Wall -Wextra -Werror main.c -o from-c");

    sandbox.run(&format!("{key} --format rust -o key.rs"));
    let main = "fn main() { std::io::Write::write_all(&mut std::io::stdout(), &key::PRIVATE_KEY).unwrap() }";
    sandbox.write("main.rs", format!("mod key;\n{main}"));
    sandbox.run("rustc -D warnings main.rs -o from-rust");

    for program in ["from-c", "from-rust"] {
        let printed = sandbox.run(sandbox.path(program).to_str().unwrap());
        assert_eq!(printed, [&[0; 20][..], &[1]].concat());
    }
    sandbox.fails(&format!("{key} --format c --name a[1];int"), 2, "invalid name");
}

/// The polynomials are those of SEC 2, and the calls those of `javacard.security.ECKey`.
fn java_card_source() {
    let sandbox = Sandbox::new();
    for (curve, field, cofactor, len) in [
        ("P-521", "setFieldFP(P, (short) 0, (short) P.length)", 1, 66),
        ("sect163k1", "setFieldF2M((short) 7, (short) 6, (short) 3)", 2, 21),
        ("sect233k1", "setFieldF2M((short) 74)", 4, 30),
    ] {
        let class =
            sandbox.text(&format!("ovalis key hex:01 --curve {curve} --public --format javacard"));
        assert!(class.contains(field) && class.contains(&format!("setK((short) {cofactor})")));
        let array = |name: &str| class.split(&format!(" {name} = {{")).nth(1)?.split('}').next();
        for name in ["A", "N"] {
            assert_eq!(array(name).unwrap().matches("(byte) 0x").count(), len);
        }
        assert_eq!(array("W").unwrap().matches("(byte) 0x").count(), 1 + 2 * len);
        assert_eq!(array("W"), array("G"));
    }
}

fn what_is_no_key() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name prime256v1 -genkey -out key");
    sandbox.run("openssl ecparam -name prime256v1 -genkey -out other");
    sandbox.write("two", [sandbox.read("key"), sandbox.read("other")].concat());
    sandbox.write("empty", "\r\n");
    sandbox.write("cut", &sandbox.read("key")[..200]);
    sandbox.run("openssl ecparam -name prime256v1 -out curve");
    sandbox.run("openssl pkcs12 -export -nocerts -inkey key -passout pass:x -out p12");
    sandbox.run("openssl dgst -sha256 -sign key -out sig m");
    for (file, cause) in [
        ("two", "several different keys"),
        ("empty", "empty"),
        ("cut", "cut short"),
        ("curve", "no key"),
        ("p12", "unsupported: PKCS#12"),
        ("sig", "a signature, not a key"),
        ("absent", "cannot read absent"),
        (".", "is a folder"),
    ] {
        sandbox.fails(&format!("ovalis key {file} -o result"), 2, cause);
        assert!(!sandbox.path("result").exists());
    }
    // Another key's point in place of its own.
    let [own, other] =
        ["key", "other"].map(|key| sandbox.run(&format!("openssl ec -in {key} -outform der")));
    sandbox.write("mixed", [&own[..own.len() - 64], &other[own.len() - 64..]].concat());
    sandbox.fails("ovalis key mixed", 2, "does not match");
    sandbox.fails("ovalis keygen --curve brianpoolP256r1", 2, "did you mean brainpoolP256r1");
    sandbox.fails("ovalis keygen --curve secp160r1", 2, "--legacy");
}
