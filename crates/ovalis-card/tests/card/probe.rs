//! The probe: its verdicts, its timing, and how it gets over interruptions.

use std::rc::Rc;
use std::time::Duration;

use ovalis::{Curve, Hash};
use ovalis_card::probe::{self, Finding, Outcome, Plan, Summary};
use ovalis_card::{Channel, Error, Generation, Protocol, Reader, Result};
use ovalis_record::MeasuringMethod;
use ovalis_testkit::{Test, bytes};

use crate::scripted::{Scripted, World};
use crate::{JAVA, simulator};

pub const TESTS: &[Test] = &[
    ("probe::known_durations_are_recovered_despite_outliers", &[], known_durations),
    ("probe::each_kind_of_failure_is_named", &[], failures_are_named),
    ("probe::a_pulled_or_reset_card_is_awaited", &[], interruptions),
    ("probe::a_run_resumes_from_its_journal", &[], resuming),
    ("probe::a_real_card_is_worn_only_if_allowed", &[], wear),
    ("probe::the_simulator_is_confirmed", JAVA, the_simulator),
    ("probe::no_wrong_answer_is_called_supported", JAVA, wrong_answers),
    ("probe::bad_points_go_only_when_asked_for", JAVA, bad_points),
];

const SELECT: u8 = 0xa4;
const DESCRIBE: u8 = 0x30;
const RUN: u8 = 0x4c;

/// A probe applet that only hashes. `first` may answer in its place.
fn hashing_card(
    mut first: impl FnMut(&[u8], &World) -> Option<Result<Vec<u8>>> + 'static,
) -> (Channel, Rc<World>) {
    let (card, world) = Scripted::new(Protocol::T1, move |apdu, world| {
        first(apdu, world).unwrap_or_else(|| match apdu[1] {
            SELECT => Ok(bytes("9000")),
            DESCRIBE => Ok(bytes("010002027fff04009000")),
            _ => Ok([&Hash::SHA256.digest(&apdu[6..apdu.len() - 1])[..], &[0x90, 0]].concat()),
        })
    });
    (Channel::new(card), world)
}

/// Two trials: 64 and 240 bytes.
fn hashing_plan() -> Plan {
    let mut plan = Plan::default();
    (plan.curves, plan.operations) = (Vec::new(), vec!["sha256".into()]);
    plan
}

fn run(channel: &mut Channel, plan: &Plan) -> Result<Vec<Finding>> {
    probe::run(channel, plan, &mut |_| ()).map(|report| report.findings)
}

fn outcomes(channel: &mut Channel, plan: &Plan) -> Vec<Outcome> {
    run(channel, plan).unwrap().iter().map(|finding| finding.outcome).collect()
}

/// A command costs 12 ms and each round of its loop 0.1, and every seventh is 500 ms late.
fn known_durations() {
    for (duration, loop_count) in [(0.05, 100), (3.25, 38), (585.0, 1)] {
        let (mut channel, _) = hashing_card(move |apdu, world| {
            let each = if apdu[3] & 0x80 == 0 { 0.1 + duration } else { 0.1 };
            let delay = if world.sent.borrow().len() % 7 == 0 { 500.0 } else { 0.0 };
            world.pass(12.0 + f64::from(apdu[3] & 0x7f) * each + delay);
            None
        });
        let mut plan = hashing_plan();
        plan.repeats = 20;
        let finding = run(&mut channel, &plan).unwrap().remove(0);
        let times = finding.times.as_ref().unwrap();
        let summary = Summary::of(&times.loop_difference).unwrap();
        let is_close = |a: f64, b: f64| (a - b).abs() < 1e-4;
        assert_eq!(times.loop_count, loop_count);
        assert!(summary.interval.unwrap().iter().all(|&end| is_close(end, duration)));
        assert!(summary.mean > duration + 0.1);

        let [in_loop, whole] = &finding.records("a card", false)[..] else { panic!() };
        assert_eq!(
            (in_loop.method, whole.method),
            (MeasuringMethod::LoopDifference, MeasuringMethod::RoundTrip)
        );
        assert!(is_close(in_loop.value, duration) && is_close(whole.value, duration + 12.1));
        assert_eq!((in_loop.samples, &in_loop.extra["length"]), (Some(20), &64.into()));
    }
}

fn failures_are_named() {
    for (reply, outcome, words) in [
        ("6f13", Outcome::Refused, "lacks this algorithm"),
        ("6f00", Outcome::Refused, "without saying why"),
        ("6f25", Outcome::OutOfMemory, "no storage"),
        ("6f22", Outcome::OutOfMemory, "no RAM"),
        ("009000", Outcome::WrongAnswer, "not the host's"),
        ("9000", Outcome::WrongAnswer, "not the host's"),
        ("90", Outcome::WrongAnswer, "no status word"),
        ("6110", Outcome::WrongAnswer, "does not end"),
    ] {
        let (mut channel, _) =
            hashing_card(|apdu, _| matches!(apdu[1], RUN | 0xc0).then(|| Ok(bytes(reply))));
        let finding = run(&mut channel, &hashing_plan()).unwrap().remove(1);
        assert_eq!(finding.outcome, outcome);
        assert!(finding.reason.unwrap().contains(words), "{reply}");
    }
    let (mut bare, world) = hashing_card(|_, _| Some(Ok(bytes("6a82"))));
    assert!(matches!(run(&mut bare, &hashing_plan()), Err(Error::NoApplet("probe"))));
    assert_eq!(world.sent.borrow().len(), 1);
}

/// The card leaves during its nth operation, and misses this many attempts to reconnect.
fn pulled_at(nth: usize, absences: u32) -> (Channel, Rc<World>) {
    hashing_card(move |apdu, world| {
        (apdu[1] == RUN && world.count(RUN) == nth).then(|| {
            world.absences.set(absences);
            Err(Error::NoCard)
        })
    })
}

fn interruptions() {
    let plan = hashing_plan();
    let (mut channel, world) = pulled_at(2, 3);
    assert_eq!(outcomes(&mut channel, &plan), [Outcome::Supported; 2]);
    assert_eq!((world.count(SELECT), world.count(RUN)), (2, 3));

    let (mut channel, world) = pulled_at(2, 0);
    world.is_swapped.set(true);
    assert!(run(&mut channel, &plan).unwrap_err().to_string().contains("another card"));

    // A reset that the reader does not report: the card manager answers until the next selection.
    let (mut channel, _) = hashing_card(|apdu, world| {
        let is_reset = world.count(RUN) == 2 && world.count(SELECT) == 1;
        (is_reset && apdu[1] != SELECT).then(|| Ok(bytes("6d00")))
    });
    assert_eq!(outcomes(&mut channel, &plan), [Outcome::Supported; 2]);

    let (mut channel, _) = hashing_card(|apdu, _| {
        (apdu[1] == RUN && apdu[4] == 65).then_some(Err(Error::Interrupted))
    });
    assert_eq!(outcomes(&mut channel, &plan), [Outcome::NoAnswer, Outcome::Supported]);
}

fn resuming() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut plan, file) = (hashing_plan(), folder.path().join("new/journal"));
    (plan.journal, plan.patience) = (Some(file.clone()), Duration::from_secs(2));
    assert!(matches!(run(&mut pulled_at(2, 100).0, &plan), Err(Error::NoCard)));

    let cut = [std::fs::read(&file).unwrap(), br#"{"operation":"sha"#.to_vec()].concat();
    std::fs::write(&file, cut).unwrap();
    for (resumes, operations) in [(true, 1), (true, 0), (false, 2)] {
        let (mut channel, world) = hashing_card(|_, _| None);
        plan.resumes = resumes;
        assert_eq!(outcomes(&mut channel, &plan), [Outcome::Supported; 2]);
        assert_eq!(world.count(RUN), operations);
    }
    // No later run replaces what was set aside.
    plan.repeats = 1;
    run(&mut hashing_card(|_, _| None).0, &plan).unwrap();
    for extension in ["old", "2.old"] {
        let aside = std::fs::read_to_string(file.with_extension(extension)).unwrap();
        assert!(aside.lines().count() == 3 && aside.contains(r#""repeats":0"#), "{aside}");
    }
    (plan.resumes, plan.repeats) = (true, 5);
    assert!(matches!(run(&mut hashing_card(|_, _| None).0, &plan), Err(Error::Journal(_))));
}

fn wear() {
    let (mut channel, world) = hashing_card(|_, _| Some(Ok(bytes("6a82"))));
    let mut plan = Plan::default();
    plan.repeats = 20;
    assert!(matches!(run(&mut channel, &plan), Err(Error::Wear(_))));
    assert!(world.sent.borrow().is_empty());

    let mut narrow = plan_for("P-256 brainpoolP256r1", &[2048]);
    (narrow.repeats, plan.allows_wear) = (20, true);
    for plan in [plan, narrow, Plan::default()] {
        assert!(matches!(run(&mut channel, &plan), Err(Error::NoApplet(_))));
    }
}

fn plan_for(curves: &str, rsa_sizes: &[u16]) -> Plan {
    let mut plan = Plan::default();
    plan.curves = curves.split(' ').map(|name| Curve::named(name).unwrap()).collect();
    plan.rsa_sizes = rsa_sizes.into();
    plan
}

/// A simulator whose replies `change` may alter.
fn relayed(mut change: impl FnMut(&[u8], &mut Vec<u8>) + 'static) -> (Channel, Rc<World>) {
    let mut kept = simulator(Generation::Modern);
    let (card, world) = Scripted::new(Protocol::T1, move |apdu, _| {
        let (simulator, _folder) = &mut kept;
        let mut reply = simulator.transmit(apdu)?.to_vec();
        change(apdu, &mut reply);
        Ok(reply)
    });
    (Channel::new(card), world)
}

/// jCardSim has no 320-bit keys. It has no default curve for most of the others.
fn the_simulator() {
    let (mut channel, world) = relayed(|_, _| ());
    let names = "secp112r2 secp160r1 brainpoolP256r1 brainpoolP320r1 P-521 c2pnb163v1 sect233k1";
    let mut plan = plan_for(names, &[512, 2048]);
    plan.repeats = 1;
    let findings = run(&mut channel, &plan).unwrap();
    assert!(findings.len() > 150);
    for finding in &findings {
        let is_lacking = finding.subject.bits == Some(320);
        let expected = if is_lacking { Outcome::Refused } else { Outcome::Supported };
        assert_eq!(
            (finding.outcome, finding.times.is_none()),
            (expected, is_lacking),
            "{finding:?}"
        );
    }
    // No VERIFY, INITIALIZE UPDATE or EXTERNAL AUTHENTICATE, and no other applet.
    assert_eq!([0x20, 0x50, 0x82, SELECT].map(|ins| world.count(ins)), [0, 0, 0, 1]);
}

fn wrong_answers() {
    let (mut channel, _) = relayed(|apdu, reply| {
        if apdu[1] == RUN && reply.len() > 2 {
            let middle = (reply.len() - 2) / 2;
            reply[middle] ^= 1;
        }
    });
    for finding in run(&mut channel, &plan_for("P-256 sect131r1", &[1024])).unwrap() {
        // A changed random byte is as good as any.
        let is_random = finding.subject.operation == "random";
        assert_eq!(finding.outcome == Outcome::WrongAnswer, !is_random, "{finding:?}");
    }

    let (mut channel, _) = relayed(|apdu, reply| match apdu[1..3] {
        [RUN, 0x13] => *reply = bytes("019000"),
        [RUN, 0x14] if reply[0] == 0 => drop(reply.remove(0)),
        _ => (),
    });
    let mut plan = plan_for("P-256", &[]);
    plan.operations = vec!["verify".into(), "derive".into()];
    for finding in run(&mut channel, &plan).unwrap() {
        let name = finding.subject.to_string();
        if name.ends_with("plain") || name.starts_with("verify") {
            assert_eq!(finding.outcome, Outcome::WrongAnswer, "{name}");
        }
    }
}

/// jCardSim 3.0.6.0 refuses a point off the curve.
fn bad_points() {
    let p256 = Curve::named("P-256").unwrap();
    let (mut plan, mut counts) = (plan_for("P-256", &[]), Vec::new());
    for sends in [false, true] {
        let (mut channel, world) = relayed(|_, _| ());
        plan.sends_bad_points = sends;
        assert!(outcomes(&mut channel, &plan).iter().all(|&outcome| outcome == Outcome::Supported));
        let sent = world.sent.borrow();
        let with_point =
            sent.iter().filter(|apdu| apdu[1] == RUN && (0x14..0x20).contains(&apdu[2]));
        let is_bad = |apdu: &&Vec<u8>| {
            apdu.len() > 71 && ovalis::Point::from_sec1(p256.clone(), &apdu[6..71]).is_err()
        };
        counts.push(with_point.filter(is_bad).count());
    }
    assert_eq!(counts, [0, 3]);

    let (mut careless, _) = relayed(|apdu, reply| {
        if apdu[1] == RUN && reply.len() == 2 {
            *reply = bytes("009000");
        }
    });
    plan.operations = vec!["own-check".into()];
    assert_eq!(outcomes(&mut careless, &plan), [Outcome::WrongAnswer]);
}
