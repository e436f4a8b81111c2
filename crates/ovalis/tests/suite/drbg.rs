//! The generators: when they reseed, and what they do when their source fails.

use ovalis::drbg::{BlockCipher, CtrDrbg, Drbg, HashDrbg, HmacDrbg, MinEntropy, Setup};
use ovalis::{Curve, Error, Hash, Policy, SecretKey};
use ovalis_testkit::{Replay, SeededRng};

/// The start-up test's samples, the entropy input and the nonce.
const FIRST_SEED: usize = 1024 + 32 + 16;

fn setup() -> Setup<'static, HmacDrbg> {
    Setup::new(HmacDrbg::new(Hash::SHA256))
}

/// Its source is sound for the first seed, and then gives `rest` and ends.
fn seeded(setup: Setup<HmacDrbg>, rest: &[u8]) -> Drbg<HmacDrbg, Replay> {
    let source = Replay::new([&SeededRng(1).bytes(FIRST_SEED), rest].concat());
    setup.seed_from(source, MinEntropy::FULL).unwrap()
}

#[test]
fn a_seed_serves_its_interval_and_a_failed_source_then_gives_no_key() {
    let two_seeds = SeededRng(2).bytes(64);
    for (setup, requests) in
        [(setup().with_reseed_interval(3), 9), (setup().with_prediction_resistance(), 2)]
    {
        let (mut drbg, mut out) = (seeded(setup, &two_seeds), [1; 8]);
        (0..requests).for_each(|_| drbg.generate(&mut out, b"").unwrap());
        assert_eq!((drbg.generate(&mut out, b""), out), (Err(Error::Randomness), [0; 8]));
        let key =
            SecretKey::generate_with(Curve::named("P-256").unwrap(), &mut drbg, Policy::Modern);
        assert_eq!(key.err(), Some(Error::Randomness));
    }
}

#[test]
fn an_alarm_is_final_even_if_the_source_recovers() {
    let mut drbg = seeded(setup(), &[vec![7; 32], SeededRng(2).bytes(320)].concat());
    assert_eq!(drbg.reseed(b""), Err(Error::UnhealthySource));
    assert_eq!(drbg.generate(&mut [0; 8], b""), Err(Error::UnhealthySource));
    assert_eq!(drbg.reseed(b""), Err(Error::UnhealthySource));
}

fn is_healthy(eighths: u8, sample: impl FnMut(usize) -> u8) -> bool {
    let source = Replay::new((0..2048).map(sample).collect());
    match setup().seed_from(source, MinEntropy::from_eighths(eighths).unwrap()) {
        Err(error) => error != Error::UnhealthySource,
        Ok(_) => true,
    }
}

/// At one false alarm in 2^40, the repetition cutoff is 1 + 40 / H.
#[test]
fn a_run_raises_the_alarm_at_its_cutoff() {
    for (eighths, cutoff) in [(64, 6), (32, 11), (8, 41)] {
        let with_run = |len| move |index| if index < len { 255 } else { (index % 250) as u8 };
        assert!(is_healthy(eighths, with_run(cutoff - 1)));
        assert!(!is_healthy(eighths, with_run(cutoff)));
    }
}

#[test]
fn a_stuck_byte_of_a_word_is_caught_at_start_up() {
    let noise = SeededRng(3).bytes(1024);
    for (word, eighths) in [(2, 64), (4, 32), (8, 4)] {
        for lane in 0..word {
            let stuck = |index| if index % word == lane { 0x5a } else { noise[index] };
            let source = Replay::new((0..noise.len()).map(stuck).collect());
            let result = setup().seed_from(source, MinEntropy::from_eighths(eighths).unwrap());
            assert_eq!(result.err(), Some(Error::UnhealthySource), "byte {lane} of {word}");
        }
    }
}

#[test]
fn a_run_in_a_lane_raises_the_alarm_at_the_same_cutoff() {
    let with_run = |len| {
        move |index| if index % 8 == 3 && index / 8 < len { 255 } else { (index % 250) as u8 }
    };
    assert_eq!([10, 11].map(|len| is_healthy(32, with_run(len))), [true, false]);
}

#[test]
fn a_biased_source_passes_only_under_an_honest_claim() {
    // One sample in five is zero, and no two neighbours are equal.
    let biased = |index: usize| if index.is_multiple_of(5) { 0 } else { index as u8 };
    assert_eq!([64, 32, 16].map(|eighths| is_healthy(eighths, biased)), [false, false, true]);
}

#[test]
fn a_long_read_is_a_series_of_requests() {
    let [mut whole, mut parts] = [(); 2].map(|()| vec![0; 65536 + 5]);
    seeded(setup(), &[]).generate(&mut whole, b"").unwrap();
    let mut drbg = seeded(setup(), &[]);
    parts.chunks_mut(65536).for_each(|part| drbg.generate(part, b"").unwrap());
    assert_eq!(whole, parts);
}

#[test]
fn weak_or_unfit_choices_are_refused() {
    let error = Setup::new(HashDrbg::new(Hash::SHA1)).seed_from_os().err();
    assert_eq!(error, Some(Error::LegacyHash));
    let error = Setup::new(CtrDrbg::new(BlockCipher::DES_EDE3)).seed_from_os().err();
    assert_eq!(error, Some(Error::LegacyCipher));

    let raw = || Setup::new(CtrDrbg::without_derivation(BlockCipher::AES_128));
    for error in [
        raw().seed_from(SeededRng(1), MinEntropy::from_eighths(63).unwrap()).err(),
        raw().with_personalization(&[0; 33]).seed_from_os().err(),
        raw().seed_from_os().unwrap().generate(&mut [0], &[0; 33]).err(),
        MinEntropy::from_eighths(3).err(),
        MinEntropy::from_eighths(65).err(),
    ] {
        assert!(matches!(error, Some(Error::InvalidParameter(_))));
    }
}

/// The seeded source is copied by the fork too, so it cannot be what parts the two.
#[cfg(unix)]
#[test]
#[allow(unsafe_code)]
fn a_forked_process_does_not_repeat_its_parent() {
    use std::io::{self, Read, Write};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use ovalis::rand_core::TryRng;

    fn check(mut drbg: impl TryRng<Error = Error> + Send + Sync + 'static) {
        let (mut reader, mut writer) = io::pipe().unwrap();
        let mut command = Command::new("true");
        let draw = move || writer.write_all(&drbg.try_next_u64().unwrap().to_le_bytes());
        // SAFETY: between the fork and the exec it neither allocates nor takes a lock.
        unsafe { command.pre_exec(draw) };
        // The parent never draws, so each child starts from the same state.
        let draws = [(); 2].map(|()| {
            assert!(command.status().unwrap().success());
            let mut bytes = [0; 8];
            reader.read_exact(&mut bytes).map(|()| bytes).unwrap()
        });
        assert_ne!(draws[0], draws[1]);
    }
    check(setup().seed_from_os().unwrap());
    check(setup().seed_from(SeededRng(1), MinEntropy::FULL).unwrap());
}
