//! Multiplication in every other form, on a curve of 64 bits that has them all, for the trace check.

#![no_std]
#![no_main]

use ovalis::curve::{Explicit, Form, SubgroupPoint, Weierstrass};
use ovalis::field::Montgomery;
use ovalis::forms::{InForm, System};
use ovalis::int::Uint;
use ovalis::{Curve, Point};
use ovalis_measured::{Kept, operation, put};

/// The Hessian curve with d = 55, in Weierstrass form.
const EXPLICIT: Explicit = Explicit {
    form: Form::Weierstrass,
    modulus: &0xffff_ffff_ffff_feffu64.to_be_bytes(),
    a: &0xffff_ffff_f145_df9cu64.to_be_bytes(),
    b: &0x15b_fb9b_439eu64.to_be_bytes(),
    generator: b"\x04\xfb\x41\x76\x41\xf0\x7d\xf4\xad\x3e\x42\x55\xef\xef\x30\xc6\x0b",
    order: &0x2_02c3_cd3d_5b97u64.to_be_bytes(),
    cofactor: None,
};

type Field = Montgomery<2>;

static mut CURVE: Option<Weierstrass<Field>> = None;
static FORMS: [Kept<InForm<Field>>; System::ALL.len()] = [const { Kept::new() }; _];

operation!(prepare(_out: 0) {
    let field = Field::new(&Uint::from_be_bytes(EXPLICIT.modulus)?).ok()?;
    let slot = &raw mut CURVE;
    // SAFETY: the model calls this once, and nothing else names the static.
    let curve = unsafe { &mut *slot }.insert(Weierstrass::new(field.clone(), &EXPLICIT).ok()?);
    let curve = Curve::from_static(curve);
    FORMS.iter().zip(System::ALL).try_for_each(|(kept, &system)| {
        kept.set(InForm::new(field.clone(), curve.clone(), system).ok()?)
    })
});

// aG + bG in each system, by the methods for the generator and for any point.
operation!(forms(out: 17 * System::ALL.len(), a: 8, b: 8) {
    FORMS.iter().zip(out.chunks_mut(17)).try_for_each(|(kept, out)| {
        kept.with(|form| {
            let product = SubgroupPoint::generator(form).mul(b).ok()?;
            put(out, &Point::mul_generator(form, a).ok()?.add(&product).ok()?.to_sec1())
        })
    })
});
