//! `device`, `advise` and `fit`. Expected figures are the papers'.

use std::fs;

use ovalis_testkit::Test;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub const TESTS: &[Test] = &[
    ("advisor::every_listed_device_shows_as_records", &[], every_listed_device_shows_as_records),
    ("advisor::an_import_names_bad_files_and_repeats_safely", &[], importing),
    ("advisor::simulators_are_left_out_unless_asked", &[], simulators),
    ("advisor::speed_supplies_the_host", &[], speed_supplies_the_host),
    ("advisor::options_replace_the_protocols_choices", &[], options),
    ("advisor::a_shown_protocol_gives_the_same_advice", &[], a_shown_protocol),
    ("advisor::names_from_files_stay_text", &[], names_from_files_stay_text),
    ("advisor::control_codes_reach_no_report", &[], control_codes_reach_no_report),
    ("advisor::a_secret_given_by_mistake_is_not_shown", &[], a_secret_is_not_shown),
    ("advisor::a_fit_names_its_columns_and_units", &[], a_fit_names_its_columns_and_units),
    ("advisor::the_rsa_papers_fit", &[], the_rsa_papers_fit),
    ("advisor::mistakes_get_one_line", &[], mistakes_get_one_line),
];

/// Bernabé and Clarke's private-key times, as a German spreadsheet saves them.
const RSA_TABLE: &str = "RSA-Zeiten;\r\n;\r\nBits;Zeit (ms)\r\n512;63,9\r\n768;95\r\n896;115,9\r\n\
    1024;142,7\r\n1280;210,1\r\n1536;304,3\r\n1984;543,2\r\n2048;585\r\n";

fn json_of(sandbox: &Sandbox, line: &str) -> Value {
    serde_json::from_slice(&sandbox.run(&format!("ovalis {line} --json"))).unwrap()
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

fn records(device: &str, simulated: bool) -> String {
    let record = json!({
        "version": 1, "device": device, "operation": "mul", "curve": "P-256", "value": 12.5,
        "unit": "ms", "method": "loop-difference", "simulated": simulated, "source": "a test",
    });
    json!([record]).to_string()
}

fn every_listed_device_shows_as_records() {
    let sandbox = Sandbox::new();
    let mut count = 0;
    for name in each(&json_of(&sandbox, "device list"), "name") {
        let mut command = sandbox.command("ovalis device show --json");
        let output = command.arg(name.as_str().unwrap()).output().unwrap();
        for record in serde_json::from_slice::<Vec<Value>>(&output.stdout).unwrap() {
            assert_eq!(&record["device"], name);
            assert!(record["curve"].is_string() || record["bits"].is_u64(), "{record}");
            assert!(["ns", "us", "ms", "cycles"].contains(&record["unit"].as_str().unwrap()));
            count += 1;
        }
    }
    assert!(count > 100);
    assert!(sandbox.text("ovalis device show rsa-paper").contains("585 ms"));
}

fn importing() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("runs")).unwrap();
    sandbox.write("runs/good.json", records("Our card", false));
    sandbox.write("runs/bad.csv", "nothing;of;use");
    let output = sandbox.output("ovalis device import runs missing.csv");
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success());
    assert!(warnings.contains("bad.csv") && warnings.contains("missing.csv"), "{warnings}");

    sandbox.run("ovalis device show our-card --json --full -o copy.json");
    let again = json_of(&sandbox, "device import runs copy.json");
    assert_eq!((&again["new_devices"], &again["known_devices"]), (&json!(0), &json!(2)));
    assert_eq!(fs::read_dir(sandbox.path("ovalis/devices")).unwrap().count(), 1);
    assert_eq!(json_of(&sandbox, "device show our-card")[0]["value"], 12.5);

    sandbox.write("ovalis/devices/cut-short.json", "{");
    assert!(sandbox.text("ovalis device list").contains("Our card"));
}

fn simulators() {
    let sandbox = Sandbox::new();
    sandbox.write("card.json", records("Pretend", true));
    for command in ["device list", "advise schnorr-proof"] {
        let line = format!("ovalis {command} --data card.json");
        assert!(!sandbox.text(&line).contains("Pretend"));
        assert!(sandbox.text(&format!("{line} --simulators")).contains("Pretend"));
    }
    assert!(!sandbox.path("ovalis").exists());
}

fn speed_supplies_the_host() {
    let sandbox = Sandbox::new();
    let speed = json_of(&sandbox, "speed P-256");
    sandbox.write("host.json", speed.to_string());
    let mut import = sandbox.command("ovalis device import -");
    import.stdin(fs::File::open(sandbox.path("host.json")).unwrap());
    assert!(import.output().unwrap().status.success());

    let mut advise = sandbox.command("ovalis advise schnorr-proof --device jcop4 --json --host");
    let output = advise.arg(speed[0]["device"].as_str().unwrap()).output().unwrap();
    let ranking = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["rankings"][0];
    assert_eq!(ranking["not_counted"], json!([]));
    assert_eq!(ranking["devices"][0]["rank"], 1);
    assert!(each(&ranking["devices"][0]["breakdown"], "side").contains(&&json!("host")));
}

fn options() {
    let sandbox = Sandbox::new();
    let keys = |line| {
        let advice = json_of(&sandbox, line);
        json!(each(&advice["rankings"], "key").iter().map(|key| &key["name"]).collect::<Vec<_>>())
    };
    let curves = json!(["secp256r1", "brainpoolP256r1", "sect283k1"]);
    assert_eq!(keys("advise pace --curve p256 --strength 128"), curves);
    assert_eq!(keys("advise tls-server --strength 128")[3], "rsa3072");

    let line = "advise tls-server --curve rsa2048 --device rsa-paper --budget 0,5s --link 9600";
    let card = &json_of(&sandbox, line)["rankings"][0]["devices"][0];
    assert_eq!(card["breakdown"][0]["time_ms"]["value"], 585.0);
    assert!(card["reasons"][0].as_str().unwrap().starts_with("over budget"));
    let bits = 11.0 * card["link_bytes"].as_f64().unwrap();
    assert!((card["link_ms"].as_f64().unwrap() - bits / 9.6).abs() < 1e-9);
}

fn a_shown_protocol() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis advise ecies --show -o pace");
    assert_eq!(json_of(&sandbox, "advise ./pace"), json_of(&sandbox, "advise ecies"));
    sandbox.fails("ovalis advise pace", 2, "give ./pace");
    sandbox.write("pace", "an earlier report");
    assert_eq!(json_of(&sandbox, "advise pace")["protocol"]["name"], "pace");
}

fn names_from_files_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("card.json", records("=1+1<b>\u{1b}[2J", false));
    let text = sandbox.text("ovalis advise schnorr-proof --data card.json --html p --csv c");
    let file = |name| String::from_utf8(sandbox.read(name)).unwrap();
    assert!(text.contains("=1+1<b>") && !text.contains('\u{1b}'));
    assert!(file("p").contains("=1+1&lt;b&gt;") && file("c").contains("\"'=1+1<b>"));
}

fn control_codes_reach_no_report() {
    const CODES: [char; 8] =
        ['\0', '\u{1b}', '\u{7f}', '\u{9b}', '\u{200f}', '\u{2028}', '\u{202e}', '\u{2067}'];
    let sandbox = Sandbox::new();
    let marked = |word: &str| format!("{word}{}end", String::from_iter(CODES));
    let support = |operation, status| {
        json!({"operations": [operation], "status": status, "note": marked("note"),
            "workaround": marked("way")})
    };
    let device = json!({
        "name": marked("Card"), "kind": "card", "source": marked("source"),
        "notes": [marked("notes")], "atr": marked("atr"), "java_card": marked("3"),
        "support": [support("mul", "works"), support("sign", "unknown")],
        "records": [{"version": 1, "device": "", "operation": "mul", "curve": "P-256", "value": 1,
            "unit": "ms", "method": "published", "source": "", "doubt": marked("doubt")}],
    });
    sandbox.write("card.json", json!({"version": 1, "device": device}).to_string());
    let name = r"a\u001b\u009b\u202eb";
    let steps = "key = 'P-256'\n[[step]]\nop = 'mul'\n[[step]]\nop = 'sign'\n";
    sandbox.write("p.toml", format!("name = \"{name}\"\ndescription = \"{name}\"\n{steps}"));
    sandbox.write("t.csv", format!("{},ms\n512,1\n1024,3\n2048,9\n", marked("bits")));

    let lines = [
        "advise p.toml --data card.json --full --html page --csv sheet",
        "advise p.toml --data card.json --json",
        "device list --data card.json",
        "device show card-end --data card.json",
        "fit t.csv --html plot",
    ];
    let shown = lines.map(|line| sandbox.run(&format!("ovalis {line}")));
    for bytes in shown.into_iter().chain(["page", "sheet", "plot"].map(|name| sandbox.read(name))) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.contains(" end") && !text.contains(CODES), "{text}");
    }
}

fn a_secret_is_not_shown() {
    let sandbox = Sandbox::new();
    let secret = "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721";
    sandbox.run(&format!("ovalis key hex:{secret} --curve P-256 -o key.pem"));
    let pem = String::from_utf8(sandbox.read("key.pem")).unwrap();
    let body: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let files = [
        (pem.clone(), &body[..]),
        (format!("[[step]]\nop = 'sign'\n{body}\n"), &body),
        (body.clone(), &body),
        (secret.into(), secret),
        (format!("{secret} = 1"), secret),
        (format!("key = '{secret}'\n[[step]]\nop = 'sign'"), secret),
        (format!("name = 'a'\nstep = '{secret}'"), secret),
        (format!(r#"{{"kty": "EC", "d": "{secret}"}}"#), secret),
        (format!(r#"{{"version": "{secret}"}}"#), secret),
        (format!(r#"{{"version": 1, "device": "{secret}"}}"#), secret),
        (format!(r#"["{secret}"]"#), secret),
        (format!("bits,d\n256,1\n256,{secret}"), secret),
        ("hunter2 zebra\n12 34\n56 7x8y9z".into(), "hunter2 7x8y9z"),
        ("[201175, 169216, 69186]".into(), "201175 169216"),
    ];
    for (content, hidden) in files {
        sandbox.write("file", &content);
        for command in ["advise", "fit", "device import", "advise pace --data"] {
            let error = sandbox.fails(&format!("ovalis {command} file"), 2, "file");
            let mut pieces = (0..=hidden.len() - 6).map(|at| &hidden[at..at + 6]);
            assert!(!pieces.any(|piece| error.contains(piece)), "{command}: {error}");
        }
    }
    for command in ["advise", "fit", "device import", "device show", "advise pace --data"] {
        let error = sandbox.fails(&format!("ovalis {command} {secret}"), 2, "");
        assert!(!error.contains(&secret[..6]), "{command}: {error}");
    }
}

fn a_fit_names_its_columns_and_units() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "sign (s),verify,key\n0.04,50,P-192\n64 ms,80,P-256\n0.2,260,P-521\n");
    let used = "Sizes: column 3 'key', in bits. Times: column 1 'sign (s)', in s.";
    assert!(sandbox.text("ovalis fit t.csv --html page").contains(used));
    assert!(String::from_utf8(sandbox.read("page")).unwrap().contains(used));

    let fit = json_of(&sandbox, "fit t.csv --x key --y 2");
    assert_eq!(
        fit["sizes"],
        json!({"number": 3, "is_row": false, "heading": "key", "unit": "bits"})
    );
    assert_eq!((&fit["times"]["heading"], &fit["times"]["unit"]), (&json!("verify"), &Value::Null));
    assert_eq!(json!(each(&fit["points"], "observed")), json!([50.0, 80.0, 260.0]));
}

fn the_rsa_papers_fit() {
    let sandbox = Sandbox::new();
    sandbox.write("rsa.csv", RSA_TABLE);
    let fit = json_of(&sandbox, "fit rsa.csv --model poly3 --predict 3072 --predict 4096");
    let far = &fit["predictions"][1];
    let figures = [
        (&fit["coefficients"][0], 34.0995, 1e-4),
        (&fit["coefficients"][3], 4.39713e-8, 1e-13),
        (&fit["error_variance"], 0.285501, 1e-6),
        (&far["x"], 4096.0, 0.0),
        (&far["value"], 3610.66, 0.01),
        (&far["low"], 3610.66 - 132.9, 0.1),
        (&far["high"], 3610.66 + 132.9, 0.1),
    ];
    for (actual, expected, tolerance) in figures {
        assert!((actual.as_f64().unwrap() - expected).abs() <= tolerance, "{actual} {expected}");
    }
    assert!(sandbox.text("ovalis fit rsa.csv --model poly3 --predict 4096").contains("3610.66"));
}

fn mistakes_get_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write("two.csv", "bits,ms\n512,60\n1024,140\n");
    sandbox.write("same.csv", "bits,ms\n512,60\n512,61\n512,62\n512,63\n");
    sandbox.write("p.toml", "keys = ['P-256']\nbudget = 1,5 s\n");
    sandbox.write("huge", vec![b' '; 33 << 20]);
    let mistakes = [
        ("fit two.csv", "too few points"),
        ("fit same.csv --model poly1", "singular"),
        ("fit two.csv --model spline", "poly3"),
        ("fit huge", "16 MiB"),
        ("advise passport", "tls-client, "),
        ("advise p.toml", "p.toml: line 2"),
        ("advise huge", "256 KiB"),
        ("advise pace --curve rsa2048", "needs a curve"),
        ("advise pace --curve brainpol256r1", "did you mean"),
        ("advise pace --budget 800", "with a unit"),
        ("advise pace --html nowhere/page.html", "folder does not exist"),
        ("advise pace --data m", "neither a JCAlgTest"),
        ("device show jcop", "matches"),
        ("device import huge", "32 MiB"),
    ];
    for (line, cause) in mistakes {
        sandbox.fails(&format!("ovalis {line}"), 2, cause);
    }
}
