//! One field's kernels for one vector unit.

use crate::algorithm::formula::{Formula, Node, Place, Routine, Step};
use crate::algorithm::lanes::linear::{Finish, Sum};
use crate::algorithm::lanes::packed::{self, Layout, Tidying};
use crate::algorithm::lanes::plan::{Kernel, ONE, Plan, Terms, plan};
use crate::algorithm::lanes::product::{Product, Subtrahend};
use crate::algorithm::lanes::{Constant, ELEMENT_WORDS, Format, Writer, movement};
use crate::ir::{Compiled, allocate, schedule};

/// The room that the library has for a field's constants, in words, and for a formula's temporaries.
const MAX_CONSTANT_WORDS: usize = 1536;
const MAX_TEMPORARIES: usize = 8;

/// A formula's routine takes pointers to its state, the constants, its operand, and room for its
/// temporaries.
const STATE: usize = 0;
const CONSTANTS: (usize, usize) = (1, 0);
const OPERAND: usize = 2;
const TEMPORARIES: usize = 3;

/// The arguments of a formula that is one kernel.
const WHOLE: [(usize, usize); 3] = [(STATE, 0), CONSTANTS, (OPERAND, 0)];

/// A format, with all of its kernels.
pub struct Family {
    pub name: String,
    pub format: Format,
    /// The size that an element may have between one kernel or formula and the next.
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
    /// A kernel and its arguments, as in a [`Call`](crate::processor::Call). A formula that is one
    /// kernel needs no routine of its own.
    pub calls: Vec<(usize, Vec<(usize, usize)>)>,
}

impl Family {
    /// A family with an operation of its own in each lane. The constant is the ladder's.
    pub fn for_batches(
        name: &str,
        format: Format,
        routines: &[Routine],
        small_constant: u32,
    ) -> Self {
        let (size, plans) = best_plans(&format, routines, small_constant);
        let elements = if routines.contains(&Routine::JacobianAdd) { 2 } else { 4 };
        let mut family = Self { entry_elements: elements, ..Self::new(name, format, size) };
        family.shared("sub", reduced_sum(-1, [size as u32 + 1, 1]));
        family.shared("square", Kernel::Product(Product::SQUARE));
        family.shared("select", Kernel::Select);
        family.add("negate_if", |w| movement::negate_if(w, size as u32));
        family.add("lookup", |w| movement::lookup(w, elements));
        // A table's entries are affine.
        let entry_words = elements.min(3) * family.format.words();
        family.add("scan", |w| movement::scan(w, entry_words));
        family.add("unpack", movement::unpack);
        for (&routine, plan) in routines.iter().zip(plans) {
            family.add_program(routine, plan);
        }
        family
    }

    /// A family with one formula across the lanes. Adding zero to its state gives a plain element.
    pub fn packed(name: &str, format: Format, layouts: &[&(Routine, Layout)]) -> Self {
        let tidyings = |size: u64| {
            let all = layouts.iter().map(|(_, layout)| Tidying::find(&format, layout, size));
            Some((size, all.collect::<Option<Vec<_>>>()?))
        };
        let sizes = [3, 5, 8, 12, 24].into_iter().filter(|&size| size < format.head_room());
        let reductions =
            |(_, all): &(u64, Vec<Tidying>)| all.iter().map(Tidying::reductions).sum::<usize>();
        let (size, tidyings) =
            sizes.filter_map(tidyings).min_by_key(reductions).expect("the head-room is enough");
        let mut family = Self::new(name, format, size);
        for ((routine, layout), tidying) in layouts.iter().zip(tidyings) {
            let kernel = family
                .add(&family.kernels.len().to_string(), |w| packed::write(w, layout, &tidying));
            let lengths = [1, if *routine == Routine::LadderStep { 2 } else { 1 }];
            let (name, calls) = (layout.name.clone(), vec![(kernel, WHOLE.into())]);
            family.programs.push(Program { routine: *routine, name, lengths, calls });
        }
        family
    }

    /// With the two kernels that take numbers into the field and out of it.
    fn new(name: &str, format: Format, size: u64) -> Self {
        assert!(format.limbs * format.unit.lanes <= ELEMENT_WORDS);
        let name = format!("{}_{}", format.unit.name, name.to_lowercase());
        let (entry_elements, constants, kernels, programs, known) = Default::default();
        let mut family =
            Self { name, format, size, entry_elements, constants, kernels, programs, known };
        family.shared("mul", Kernel::Product(Product::MUL));
        family.shared("add", reduced_sum(1, [0, 0]));
        family
    }

    /// Adds a kernel, and returns its place in the list.
    fn add(&mut self, name: &str, write: impl FnOnce(&mut Writer)) -> usize {
        let mut writer = Writer::new(&self.format, &mut self.constants);
        write(&mut writer);
        // The look-ups have no chains to hide, and would only run out of registers.
        let is_arithmetic = !matches!(name, "lookup" | "scan");
        if let Some(pipeline) = self.format.unit.pipeline.as_ref().filter(|_| is_arithmetic) {
            schedule(&mut writer.code, pipeline);
        }
        let kernel = allocate(&self.format.unit.processor, true, &[writer.code]);
        let vectors: usize = self.constants.iter().map(|constant| constant.len(&self.format)).sum();
        assert!(vectors * self.format.unit.lanes <= MAX_CONSTANT_WORDS, "{} is full", self.name);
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
            Place::State(index) => (STATE, index * 8 * ELEMENT_WORDS),
            Place::Operand(index) => (OPERAND, index * 8 * ELEMENT_WORDS),
            Place::Temporary => (TEMPORARIES, slots[node.0] * 8 * ELEMENT_WORDS),
        };
        let calls = if self.is_written_out(routine) {
            vec![(self.add(&self.kernels.len().to_string(), |w| plan.write(w)), WHOLE.into())]
        } else {
            let call = |(step, kernel): (&Step, &Kernel)| {
                let mut places = vec![place(&step.result), CONSTANTS];
                places.extend(step.inputs.iter().map(place));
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
}

/// a + b or a - b, for any two elements.
fn reduced_sum(sign: i32, offset: [u32; 2]) -> Kernel {
    Kernel::Sum(Sum {
        coefficients: vec![1, sign],
        offset,
        is_halved: false,
        finish: Finish::Reduced,
    })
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
