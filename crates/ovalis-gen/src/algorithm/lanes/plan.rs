//! Turns a recorded formula into calls of kernels, and proves on the way that nothing overflows.
//!
//! Additions, subtractions and a halving that follow each other become one [`Sum`]. Every sum starts
//! loose. Each time that a bound fails, the sum that is most to blame is tidied further, and the
//! analysis starts again.

use super::linear::{self, Finish, Sum};
use super::product::{Product, Subtrahend};
use super::{Format, Reduction, Writer, movement};
use crate::algorithm::field::Operation;
use crate::algorithm::formula::{Formula, Node, Place, Step};
use crate::ir::Value;

/// Sizes are whole multiples of M / ONE, and are rounded up.
pub const ONE: u64 = 1024;

/// What is known of an element.
#[derive(Clone, Copy)]
pub struct Bound {
    pub size: u64,
    pub slack: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kernel {
    Product(Product),
    Sum(Sum),
    /// ka + b, for this k.
    ScaleAdd(u32),
    Select,
}

impl Kernel {
    /// The result, from the writer's inputs.
    pub fn limbs(&self, w: &mut Writer) -> Vec<Value> {
        match self {
            Self::Product(product) => product.limbs(w),
            Self::Sum(sum) => sum.limbs(w),
            Self::ScaleAdd(k) => linear::scale_add(w, *k),
            Self::Select => movement::select(w),
        }
    }
}

/// A formula as a list of calls. Step i of `formula` says what kernel i reads and writes.
pub struct Plan {
    pub formula: Formula,
    pub kernels: Vec<Kernel>,
}

impl Plan {
    /// Writes the whole formula as one kernel, whose products can then overlap. Its output is the
    /// state's array, and its one input the operand's.
    pub fn write(&self, w: &mut Writer) {
        let Formula { places, steps, .. } = &self.formula;
        let (limbs, stride) = (w.format.limbs, w.format.stride());
        let home = |w: &Writer, place: Place| match place {
            Place::State(index) => Some(w.code.pointee(0).skip(index * stride)),
            Place::Operand(index) => Some(w.code.pointee(2).skip(index * stride)),
            Place::Temporary => None,
        };
        let stored = |&place: &Place| home(w, place).map_or(Vec::new(), |home| home.words(limbs));
        let mut values = Vec::from_iter(places.iter().map(stored));
        for (step, kernel) in steps.iter().zip(&self.kernels) {
            w.inputs = step.inputs.iter().map(|node| values[node.0].clone()).collect();
            values[step.result.0] = kernel.limbs(w);
        }
        for Step { result, .. } in steps {
            home(w, places[result.0]).inspect(|&home| w.code.store(home, &values[result.0]));
        }
    }
}

/// What a formula may assume and must keep.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Each element of the state is carried and has at most this size, before and after.
    pub state: u64,
    /// Each element of the operand is carried and has at most this size.
    pub operand: u64,
    /// The small constant of a [`Operation::ScaleAdd`].
    pub small_constant: u32,
}

/// A sum of multiples of nodes, which may be halved.
#[derive(Clone)]
pub struct Form {
    pub terms: Vec<(Node, i32)>,
    pub is_halved: bool,
}

/// A bound has failed. It names the sum to tidy and how far, if any could help.
pub type Failure = Option<(Node, Finish)>;

impl Format {
    /// The size of a product, given those of its factors. Either reduction may leave a trifle more
    /// than p.
    pub fn product_size(&self, a: u64, b: u64) -> u64 {
        match self.reduction {
            Reduction::Folding(_) => ONE + 1,
            _ => ONE + 1 + (a * b).div_ceil(self.head_room() * ONE),
        }
    }

    /// The size of ka, less the multiple of M that its top limb t suggests. The estimate is rounded
    /// down, loses t/B through the reciprocal, and overlooks a few units of t and of M's top limb.
    pub fn reduced_size(&self, a: Bound, k: u32) -> u64 {
        let top_bits = self.multiple_bits() - (self.limbs - 1) * self.limb_bits();
        let overlooked = u64::from(k) * (a.size + (a.slack + 1) * ONE);
        ONE + a.size.div_ceil(self.head_room()) + overlooked.div_ceil(1 << (top_bits - 1))
    }

    /// The [`Sum::offset`] that covers subtracted terms with this bound. The top limb lends to the
    /// one below, and so needs a little more, unless a carry is the next thing that reads it.
    pub fn offset(subtracted: Bound, is_only_carried: bool) -> [u32; 2] {
        let size = subtracted.size + u64::from(!is_only_carried && subtracted.size > 0);
        [size.div_ceil(ONE) as u32, subtracted.slack as u32]
    }
}

impl Form {
    pub fn of(node: Node) -> Self {
        Self { terms: vec![(node, 1)], is_halved: false }
    }

    /// self + sign * other.
    fn plus(self, sign: i32, other: Self) -> Self {
        let is_halved = self.is_halved || other.is_halved;
        let mut terms = Vec::<(Node, i32)>::new();
        for (form, sign) in [(self, 1), (other, sign)] {
            let scale = sign << u32::from(is_halved && !form.is_halved);
            for (node, coefficient) in form.terms {
                match terms.iter_mut().find(|term| term.0 == node) {
                    Some(term) => term.1 += scale * coefficient,
                    None => terms.push((node, scale * coefficient)),
                }
            }
        }
        // The added terms come first, so that a sum never starts below zero.
        terms.sort_by_key(|term| term.1 < 0);
        Self { terms, is_halved }
    }

    /// The result of a linear step, from the forms of its inputs.
    pub fn after(step: &Step, input: impl Fn(Node) -> Self) -> Option<Self> {
        let input = |index: usize| input(step.inputs[index]);
        match step.operation {
            Operation::Add => Some(input(0).plus(1, input(1))),
            Operation::Sub => Some(input(0).plus(-1, input(1))),
            Operation::Half => {
                assert!(!input(0).is_halved);
                Some(Self { is_halved: true, ..input(0) })
            }
            _ => None,
        }
    }
}

impl Bound {
    /// The bounds of a sum's added terms, and of its subtracted ones.
    pub fn of_sides<T: Copy>(terms: &[(T, i32)], bound: impl Fn(T) -> Self) -> [Self; 2] {
        let mut sides = [Self { size: 0, slack: 0 }; 2];
        for &(term, coefficient) in terms {
            let side = &mut sides[usize::from(coefficient < 0)];
            side.size += u64::from(coefficient.unsigned_abs()) * bound(term).size;
            side.slack += u64::from(coefficient.unsigned_abs()) * bound(term).slack;
        }
        sides
    }
}

/// The plan, unless no tidying keeps the state within its size.
pub fn plan(format: &Format, formula: &Formula, terms: Terms) -> Option<Plan> {
    let (merged, forms) = merge_sums(formula);
    let mut finishes = vec![Finish::Loose; forms.len()];
    loop {
        let mut analysis = Analysis::new(format, &merged, &forms, &finishes, terms);
        match merged.steps.iter().map(|step| analysis.step(step)).collect() {
            Ok(kernels) => return Some(Plan { formula: merged, kernels }),
            Err(failure) => failure.map(|(node, finish)| finishes[node.0] = finish)?,
        }
    }
}

/// The formula without the sums that only other sums read, and the form of each sum that is left.
fn merge_sums(formula: &Formula) -> (Formula, Vec<Option<Form>>) {
    let (mut forms, mut steps) = (vec![None::<Form>; formula.places.len()], Vec::<Step>::new());
    let is_linear = |step: &Step| Form::after(step, Form::of).is_some();
    let is_kept = |node: Node| {
        let mut readers = formula.steps.iter().filter(|step| step.inputs.contains(&node));
        formula.places[node.0] != Place::Temporary || !readers.all(is_linear)
    };
    for step in &formula.steps {
        let input = |node: Node| forms[node.0].clone().filter(|_| !is_kept(node));
        let form = Form::after(step, |node| input(node).unwrap_or(Form::of(node)));
        let mut step = step.clone();
        match &form {
            Some(form) => step.inputs = form.terms.iter().map(|term| term.0).collect(),
            // The constant is built into the kernel.
            None if step.operation == Operation::ScaleAdd => _ = step.inputs.remove(1),
            None => {}
        }
        let is_dropped = form.is_some() && !is_kept(step.result);
        forms[step.result.0] = form;
        if !is_dropped {
            let is_overwritten = |node: &Node| {
                let place = formula.places[node.0];
                let replaces = |earlier: &Step| formula.places[earlier.result.0] == place;
                place != Place::Temporary && steps.iter().any(|s| replaces(s) && s.result != *node)
            };
            assert!(!step.inputs.iter().any(is_overwritten), "an input is read too late");
            steps.push(step);
        }
    }
    let Formula { name, places, lengths, .. } = formula;
    (
        Formula {
            name: name.clone(),
            places: places.clone(),
            steps,
            lengths: *lengths,
            looked_up: None,
        },
        forms,
    )
}

struct Analysis<'a> {
    format: &'a Format,
    places: &'a [Place],
    forms: &'a [Option<Form>],
    finishes: &'a [Finish],
    terms: Terms,
    bounds: Vec<Bound>,
}

impl<'a> Analysis<'a> {
    fn new(
        format: &'a Format,
        Formula { places, .. }: &'a Formula,
        forms: &'a [Option<Form>],
        finishes: &'a [Finish],
        terms: Terms,
    ) -> Self {
        let size = |place: &Place| match place {
            Place::Operand(_) => terms.operand * ONE,
            _ => terms.state * ONE,
        };
        let bounds = places.iter().map(|place| Bound { size: size(place), slack: 1 }).collect();
        Self { format, places, forms, finishes, terms, bounds }
    }

    /// Unless the condition holds, blames the sum among the nodes that has the largest slack, if
    /// that is what `finish` would mend, or else the largest size.
    fn require(&self, holds: bool, nodes: &[Node], finish: Finish) -> Result<(), Failure> {
        let can_help = |node: &&Node| {
            let is_loose = finish == Finish::Carried && self.bounds[node.0].slack > 1;
            (is_loose || self.forms[node.0].is_some()) && self.finishes[node.0] < finish
        };
        let worst = nodes.iter().filter(can_help).max_by_key(|node| match finish {
            Finish::Reduced => self.bounds[node.0].size,
            _ => self.bounds[node.0].slack,
        });
        if holds { Ok(()) } else { Err(worst.map(|&node| (node, finish))) }
    }

    fn step(&mut self, Step { operation, inputs, result }: &Step) -> Result<Kernel, Failure> {
        let format = self.format;
        let input = |index: usize| self.bounds[inputs[index].0];
        let is_carried = |node: &Node| self.bounds[node.0].slack == 1;
        let (kernel, bound) = match (operation, &self.forms[result.0]) {
            (_, Some(form)) => self.sum(form, inputs, self.finishes[result.0])?,
            (Operation::Select, _) => {
                let (size, slack) = (input(1).size.max(input(2).size), 1);
                self.require(inputs.iter().all(is_carried), inputs, Finish::Carried)?;
                (Kernel::Select, Bound { size, slack })
            }
            (Operation::ScaleAdd, _) => {
                let k = self.terms.small_constant;
                self.require(is_carried(&inputs[0]), &inputs[..1], Finish::Carried)?;
                let size = format.reduced_size(input(0), k) + input(1).size;
                (Kernel::ScaleAdd(k), Bound { size, slack: 1 })
            }
            _ => self.product(*operation, inputs, self.finishes[result.0])?,
        };
        self.bounds[result.0] = bound;

        let is_state = self.places[result.0] != Place::Temporary;
        let max_size = if is_state { self.terms.state } else { format.head_room() };
        let culprits = if self.forms[result.0].is_some() { &[*result][..] } else { inputs };
        self.require(bound.size <= max_size * ONE, culprits, Finish::Reduced)?;
        self.require(!is_state || bound.slack == 1, &[*result], Finish::Carried)?;
        Ok(kernel)
    }

    fn product(
        &self,
        operation: Operation,
        inputs: &[Node],
        finish: Finish,
    ) -> Result<(Kernel, Bound), Failure> {
        let (format, is_square) = (self.format, operation == Operation::Square);
        let (first, second) = inputs.split_at(if is_square { 1 } else { 2 });
        let factors = |nodes: &[Node]| [nodes[0], nodes[nodes.len() - 1]].map(|n| self.bounds[n.0]);
        let subtrahend = (!second.is_empty()).then(|| {
            let [c, d] = factors(second);
            let offset = (format.product_size(c.size, d.size) - ONE).div_ceil(ONE) as u32;
            Subtrahend { is_square: second.len() == 1, offset }
        });
        let (mut product, [a, b]) =
            (Product { is_square, subtrahend, ..Product::MUL }, factors(first));
        product.is_carried = finish > Finish::Loose || !product.may_stay_loose(format);
        let slack = if product.is_carried { 1 } else { product.column_slack(format) };
        self.require(a.slack * b.slack <= product.max_slack(format), first, Finish::Carried)?;
        let is_carried = |node: &Node| self.bounds[node.0].slack == 1;
        self.require(second.iter().all(is_carried), second, Finish::Carried)?;
        let offset = subtrahend.map_or(0, |subtrahend| u64::from(subtrahend.offset) * ONE);
        let size = format.product_size(a.size, b.size) + offset;
        Ok((Kernel::Product(product), Bound { size, slack }))
    }

    fn sum(
        &self,
        form: &Form,
        inputs: &[Node],
        finish: Finish,
    ) -> Result<(Kernel, Bound), Failure> {
        let [added, subtracted] = Bound::of_sides(&form.terms, |node| self.bounds[node.0]);
        let offset = Format::offset(subtracted, finish == Finish::Carried && !form.is_halved);
        let mut bound = Bound {
            size: added.size + u64::from(offset[0]) * ONE,
            slack: added.slack + if offset[0] > 0 { subtracted.slack + 1 } else { 0 },
        };
        // A lane holds 2^12 B with IFMA, and a reduction adds two more.
        assert!(bound.slack + 2 < 1 << 12);
        if form.is_halved {
            // p is added, and each limb takes a bit from the one above.
            bound = Bound { size: (bound.size + ONE).div_ceil(2), slack: (bound.slack + 3) / 2 };
        }
        if finish == Finish::Reduced {
            // Its top limb is a factor.
            self.require(bound.size <= self.format.head_room() * ONE, inputs, Finish::Reduced)?;
            bound.size = self.format.reduced_size(bound, 1);
        }
        if finish > Finish::Loose {
            bound.slack = 1;
        }
        let coefficients = form.terms.iter().map(|term| term.1).collect();
        Ok((Kernel::Sum(Sum { coefficients, offset, is_halved: form.is_halved, finish }), bound))
    }
}
