//! Signs on a memory-mapped Montgomery coprocessor, here a model of one.
//!
//!     cargo run --example coprocessor

mod driver;
mod model;
mod registers;

use driver::{Coprocessor, Device};
use model::Model;
use ovalis::curve::Weierstrass;
use ovalis::{Curve, PublicKey, SecretKey};

fn main() -> ovalis::Result<()> {
    let known = Curve::named("brainpoolP256r1")?;
    let model = Model::new();
    let mut device = Device::new(&model);
    let field = Coprocessor::new(&mut device, &known.parameters().modulus);
    let curve = Weierstrass::over(field, &known)?;

    let key = SecretKey::generate(&curve)?;
    let (public, signature) = (key.public_key()?.to_sec1(), key.sign(b"message")?);
    PublicKey::from_sec1(&known, &public)?.verify(b"message", &signature)?;
    println!("The built-in arithmetic accepts the model's signature.");
    println!(
        "It ran {} commands, and {} slots are in use.",
        model.commands.get(),
        model.slots_in_use()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use ovalis::ecdsa::Nonce;
    use ovalis::{CurveRef, Error, Hash, Policy, Result};

    use super::*;

    fn results(curve: impl CurveRef) -> Result<Vec<Vec<u8>>> {
        let key =
            SecretKey::from_bytes(curve.clone(), b"thirteen byte")?.with_policy(Policy::Legacy);
        let public = PublicKey::from_sec1(curve, &key.public_key()?.to_sec1_compressed()?)?;
        let signature = key.sign_with(Hash::SHA256, b"message", Nonce::deterministic())?;
        public.verify_prehashed(&Hash::SHA256.digest(b"message"), &signature)?;
        Ok(vec![
            public.to_sec1().to_vec(),
            signature.to_raw().to_vec(),
            key.derive(&public)?.to_vec(),
        ])
    }

    fn on_device(device: &mut Device<&Model>, known: &Curve) -> Result<Vec<Vec<u8>>> {
        results(&Weierstrass::over(Coprocessor::new(device, &known.parameters().modulus), known)?)
    }

    #[test]
    fn the_device_gives_the_built_in_results_and_keeps_no_secret() {
        let model = Model::new();
        let mut device = Device::new(&model);
        for name in ["secp128r2", "P-224", "secp256k1", "brainpoolP256r1", "P-521"] {
            let known = Curve::named(name).unwrap();
            assert_eq!(on_device(&mut device, &known).unwrap(), results(&known).unwrap());
            assert_eq!(model.slots_in_use(), 3, "only p, R^2 and 1 remain");
        }
    }

    #[test]
    fn a_fault_or_a_hang_gives_an_error_and_the_device_recovers() {
        let (model, known) = (Model::new(), Curve::named("secp112r1").unwrap());
        let mut device = Device::new(&model);
        let expected = on_device(&mut device, &known).unwrap();
        let total = model.commands.get();
        for trouble in [&model.faults_at, &model.hangs_at] {
            for at in (0..total).step_by(total / 12).chain([total - 1]) {
                model.commands.set(0);
                trouble.set(Some(at));
                assert_eq!(on_device(&mut device, &known), Err(Error::Backend), "at command {at}");
                assert_eq!(model.slots_in_use(), 3);
            }
            trouble.set(None);
        }
        assert_eq!(on_device(&mut device, &known).unwrap(), expected);
    }
}
