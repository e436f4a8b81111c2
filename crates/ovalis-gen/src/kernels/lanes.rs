//! The kernels for vector lanes, and the statics through which the library's `arch::lanes` finds
//! them. A formula is a list of calls, which the library runs.

use std::fmt::Write;

use num_bigint::BigUint;
use ovalis_formulas::edwards::Twist;

use super::JACOBIAN;
use crate::algorithm::formula::{Formula, Node, Place, Routine, Step};
use crate::algorithm::lanes::linear::{Finish, Sum};
use crate::algorithm::lanes::plan::{Kernel, ONE, Plan, Terms, plan};
use crate::algorithm::lanes::product::{Product, Subtrahend};
use crate::algorithm::lanes::{Constant, ELEMENT_WORDS, Format, Writer, movement};
use crate::algorithm::solinas::Solinas;
use crate::curves::{Form, number, prime_rows, rows};
use crate::ir::{Compiled, allocate, schedule};
use crate::processor::VectorUnit;
use crate::target::Target;
use crate::weierstrass::Model;

/// A prime of another length gets the next of these.
const WIDTHS: [usize; 6] = [192, 256, 320, 384, 512, 640];

/// The room that the library has for a field's constants, in words, and for a formula's temporaries.
const MAX_CONSTANT_WORDS: usize = 1536;
const MAX_TEMPORARIES: usize = 8;

/// The places of a formula's first operand and first temporary. The state's start at zero.
pub const OPERAND: usize = 16;
pub const TEMPORARY: usize = 32;

/// A format, with all of its kernels.
pub struct Family {
    pub name: String,
    pub format: Format,
    /// The size that an element may have between one kernel or formula and the next.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the evaluator asks"))]
    pub size: u64,
    /// How many elements there are in an entry of its look-up.
    pub entry_elements: usize,
    pub constants: Vec<Constant>,
    /// Each with the name of its field in the library's `Kernels`, or else with a number.
    pub kernels: Vec<(String, Compiled)>,
    pub programs: Vec<Program>,
    /// Those of the kernels that programs can call, with their places in the list.
    known: Vec<(Kernel, usize)>,
}

/// A formula, as calls of a family's kernels.
pub struct Program {
    #[cfg_attr(not(test), expect(dead_code, reason = "only the evaluator asks"))]
    pub routine: Routine,
    pub name: String,
    pub lengths: [usize; 2],
    /// A kernel, and then the places of its output and inputs.
    pub calls: Vec<(usize, Vec<usize>)>,
}

/// The families of each unit, from the fastest to the slowest.
pub fn families(target: &Target) -> Vec<Family> {
    let jacobian = [&JACOBIAN[..], &[Routine::JacobianAddCoZ, Routine::Rescale]].concat();
    let mut families = Vec::new();
    for unit in target.vector_units() {
        for row in prime_rows().filter(|row| row.is_headline()) {
            let format = Format::special(unit, &number(row.modulus));
            let format = format.filter(|format| format.bits >= 256);
            let shape = Model::new(row, true).shape;
            let is_used = |routine: &&Routine| !matches!(routine, Routine::JacobianDouble(other) if *other != shape);
            let used = Vec::from_iter(jacobian.iter().filter(is_used).copied());
            families.extend(format.map(|format| Family::new(row.name, format, &used, 0)));
        }
        families.extend(Solinas::primes().iter().map(|p| Family::of_edwards_curve(unit, p)));
        let general =
            |bits: usize| Family::new(&bits.to_string(), Format::general(unit, bits), &jacobian, 0);
        families.extend(WIDTHS.map(general));
    }
    families
}

impl Family {
    /// The family of Ed25519 and X25519, or of Ed448 and X448.
    fn of_edwards_curve(unit: &'static VectorUnit, p: &BigUint) -> Self {
        use Routine::*;
        let row = rows().find(|row| row.form == Form::Montgomery && number(row.modulus) == *p);
        let row = row.expect("each has a Montgomery curve");
        let a24 = u32::try_from((number(row.a) + 2u8) >> 2).expect("its A is small");
        let twist = if p.bits() == 255 { Twist::MinusOne } else { Twist::One };
        let routines =
            [EdwardsDouble(twist), EdwardsAdd(twist), EdwardsAddProjective(twist), LadderStep];
        Self::new(row.name, Format::special(unit, p).expect("it is sparse"), &routines, a24)
    }

    fn new(name: &str, format: Format, routines: &[Routine], small_constant: u32) -> Self {
        let (size, plans) = best_plans(&format, routines, small_constant);
        let name = format!("{}_{}", format.unit.name, name.to_lowercase());
        let (constants, kernels, programs, known) = Default::default();
        let entry_elements = if routines.contains(&Routine::JacobianAdd) { 2 } else { 4 };
        let mut family =
            Self { name, format, size, entry_elements, constants, kernels, programs, known };

        let sum = |sign, offset| {
            let (coefficients, finish) = (vec![1, sign], Finish::Reduced);
            Kernel::Sum(Sum { coefficients, offset, is_halved: false, finish })
        };
        for (name, kernel) in [
            ("mul", Kernel::Product(Product::MUL)),
            ("square", Kernel::Product(Product::SQUARE)),
            ("add", sum(1, [0, 0])),
            ("sub", sum(-1, [size as u32 + 1, 1])),
            ("select", Kernel::Select),
        ] {
            family.shared(name, kernel);
        }
        family.add("negate_if", |w| movement::negate_if(w, size as u32));
        let elements = family.entry_elements;
        family.add("lookup", |w| movement::lookup(w, elements));
        family.add("scan", movement::scan);
        family.add("unpack", movement::unpack);
        for (&routine, plan) in routines.iter().zip(plans) {
            family.add_program(routine, plan);
        }
        let vectors: usize = family.constants.iter().map(|c| c.len(&family.format)).sum();
        let lanes = family.format.unit.lanes;
        assert!(vectors * lanes <= MAX_CONSTANT_WORDS, "{} has {vectors} constants", family.name);
        assert!(family.format.limbs * lanes <= ELEMENT_WORDS);
        family
    }

    /// Adds a kernel, and returns its place in the list.
    fn add(&mut self, name: &str, write: impl FnOnce(&mut Writer)) -> usize {
        let mut writer = Writer::new(&self.format, &mut self.constants);
        write(&mut writer);
        if let Some(pipeline) = &self.format.unit.pipeline {
            schedule(&mut writer.code, pipeline);
        }
        let kernel = allocate(&self.format.unit.processor, true, &[writer.code]);
        self.kernels.push((name.to_owned(), kernel));
        self.kernels.len() - 1
    }

    /// The same, unless the kernel is there already.
    fn shared(&mut self, name: &str, kernel: Kernel) -> usize {
        self.known.iter().find(|known| known.0 == kernel).map(|known| known.1).unwrap_or_else(
            || {
                let index = self.add(name, |w| {
                    let limbs = kernel.limbs(w);
                    w.output(&limbs);
                });
                self.known.push((kernel, index));
                index
            },
        )
    }

    fn add_program(&mut self, routine: Routine, plan: Plan) {
        let Formula { name, lengths, places, steps, .. } = &plan.formula;
        let slots = plan.formula.slots();
        assert!(slots.iter().all(|&slot| slot < MAX_TEMPORARIES));
        let place = |node: &Node| match places[node.0] {
            Place::State(index) => index,
            Place::Operand(index) => OPERAND + index,
            Place::Temporary => TEMPORARY + slots[node.0],
        };
        let calls = if self.is_written_out(routine) {
            vec![(self.add(&self.kernels.len().to_string(), |w| plan.write(w)), vec![0, OPERAND])]
        } else {
            let call = |(step, kernel): (&Step, &Kernel)| {
                let places = [&step.result].into_iter().chain(&step.inputs).map(place).collect();
                (self.shared(&self.kernels.len().to_string(), kernel.clone()), places)
            };
            steps.iter().zip(&plan.kernels).map(call).collect()
        };
        self.programs.push(Program { routine, name: name.clone(), lengths: *lengths, calls });
    }

    /// Whether a formula is one kernel. Only the shortest products leave the multiplier idle, and
    /// only their formulas fit the instruction cache when they are written out.
    fn is_written_out(&self, routine: Routine) -> bool {
        let is_rare = matches!(routine, Routine::JacobianAddCoZ | Routine::Rescale);
        self.format.is_split() && (255..=256).contains(&self.format.bits) && !is_rare
    }

    fn symbol(&self, kernel: usize) -> String {
        format!("{}_{}", self.name, self.kernels[kernel].0)
    }

    fn functions(&self) -> String {
        let (processor, mut source) = (&self.format.unit.processor, String::new());
        for (index, (_, kernel)) in self.kernels.iter().enumerate() {
            let (name, text) = (self.symbol(index), (processor.print)(kernel).join("\n        "));
            let abi = processor.abi;
            source += &format!(
                "#[unsafe(naked)]\nunsafe extern {abi:?} fn {name}(_: Out, _: In, _: In, _: In, _: In, _: In) {{\n    \
                 core::arch::naked_asm!(\"\n        {text}\n    \")\n}}\n\n"
            );
        }
        source
    }

    /// The source of its `Kernels`.
    fn value(&self) -> Result<String, std::fmt::Error> {
        let (format, mut source) = (&self.format, String::from("    Kernels {\n"));
        let prime = format.prime.as_ref().map(|p| p.to_u64_digits());
        for (field, value) in [
            ("unit", format!("Unit::{}", format.unit.name.to_uppercase())),
            ("only_prime", prime.map_or("None".to_owned(), |p| format!("Some(&{p:?})"))),
            ("bits", format.bits.to_string()),
            ("limbs", format.limbs.to_string()),
            ("multiple_bits", format.multiple_bits().to_string()),
            ("radix_bits", format.radix_bits().to_string()),
            ("entry_elements", self.entry_elements.to_string()),
            ("constants", format!("&{:?}", self.constants)),
        ] {
            writeln!(source, "        {field}: {value},")?;
        }
        for (index, (name, _)) in self.kernels.iter().enumerate() {
            if name.parse::<usize>().is_err() {
                writeln!(source, "        {name}: {},", self.symbol(index))?;
            }
        }
        source += "        programs: &[\n";
        for Program { name, lengths, calls, .. } in &self.programs {
            writeln!(source, "            Program(Formula::{name}, {lengths:?}, &[")?;
            for (kernel, places) in calls {
                let places: [usize; 5] = std::array::from_fn(|i| *places.get(i).unwrap_or(&0));
                writeln!(source, "                ({}, {places:?}),", self.symbol(*kernel))?;
            }
            source += "            ]),\n";
        }
        Ok(source + "        ],\n    },\n")
    }
}

/// The size of an element for which the formulas need the least tidying, and their plans.
fn best_plans(format: &Format, routines: &[Routine], small_constant: u32) -> (u64, Vec<Plan>) {
    // With many limbs, two products at once would overflow a column.
    let subtrahend = Some(Subtrahend { is_square: false, offset: 1 });
    let joins_products = Product { subtrahend, ..Product::MUL }.max_slack(format) > 0;
    let formulas = Vec::from_iter(routines.iter().map(|routine| routine.record(joins_products)));
    let plans = |state: u64| {
        let plans = routines.iter().zip(&formulas).map(|(&routine, formula)| {
            // An entry of a stored table is only shifted to this radix, and may be as large as R.
            let operand = if routine == Routine::JacobianAdd { format.head_room() } else { state };
            plan(format, formula, Terms { state, operand, small_constant })
        });
        Some((state, plans.collect::<Option<Vec<Plan>>>()?))
    };
    // The library's own sums and products of any two elements must keep to the size too.
    let is_closed = |size: &u64| {
        2 * size < format.head_room() && format.product_size(size * ONE, size * ONE) <= size * ONE
    };
    let tidying = |(_, plans): &(u64, Vec<Plan>)| -> usize {
        let finish =
            |kernel: &Kernel| if let Kernel::Sum(sum) = kernel { sum.finish as usize } else { 0 };
        plans.iter().flat_map(|plan| &plan.kernels).map(finish).sum()
    };
    (3..=8)
        .filter(is_closed)
        .filter_map(plans)
        .min_by_key(tidying)
        .expect("the head-room is enough")
}

pub fn source(target: &Target) -> String {
    let families = families(target);
    let functions = String::from_iter(families.iter().map(Family::functions));
    let values = families.iter().map(|family| family.value().expect("a string takes any text"));
    format!("{functions}pub(super) static ALL: &[Kernels] = &[\n{}];\n", String::from_iter(values))
}
