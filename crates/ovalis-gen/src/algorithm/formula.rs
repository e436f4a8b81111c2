//! The point formulas of `ovalis-formulas`, recorded as lists of field operations.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use ovalis_formulas::edwards::{self, Twist};
use ovalis_formulas::jacobian::{self, Shape};
use ovalis_formulas::{Arithmetic, ladder, slope_ladder};

use super::field::Operation::{self, *};

/// The entries in a row of the library's `Geometry::FAST`.
pub const COLUMNS: usize = 32;

/// A formula that updates the elements of a *state* in place, and reads those of an *operand*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// The operand is a, which only the general shape reads.
    JacobianDouble(Shape),
    JacobianAdd,
    /// The state is P, then room for P + Q and for the ratio of the Zs. The operand is Q.
    JacobianAddCoZ,
    /// The operand is u.
    Rescale,
    /// The operand is a, and the result replaces x.
    ConstantTerm,
    /// The ladder's five elements are followed by its point, and the operand is a.
    SlopeLadderStart,
    SlopeLadderStep,
    /// It replaces only the first two elements of the state.
    SlopeLadderFinish,
    EdwardsDouble(Twist),
    EdwardsAdd(Twist),
    EdwardsAddProjective(Twist),
    /// For a = -1. The state is a point, an entry, an index, and 1 to subtract or 0 to add. The entry
    /// is then replaced by the one at that index of the operand, a row of a table.
    EdwardsAddAndLookUp,
    /// The operand is u and a24. The top bit of a fifth, one-word element of the state is shifted
    /// out, and means swap.
    LadderSteps,
    /// One of those steps. A third element of the operand is the mask that says whether to swap.
    LadderStep,
    SquareInPlace,
    /// Squares two elements. Neither then waits for its own last square.
    SquarePair,
}

impl Routine {
    /// With `joins_products`, a difference of two products is one step.
    pub fn record(self, joins_products: bool) -> Formula {
        self.record_with(&Recorder { formula: RefCell::default(), joins_products, is_plain: false })
    }

    /// With nothing but sums, differences, products and selections.
    pub fn record_plainly(self) -> Formula {
        let formula = RefCell::default();
        self.record_with(&Recorder { formula, joins_products: false, is_plain: true })
    }

    fn record_with(self, f: &Recorder) -> Formula {
        // The Edwards routines are for a = 1 and a = -1, whose formulas do not read it.
        let unread = &Node(usize::MAX);
        let results: &[Node] = match self {
            Self::JacobianDouble(shape) => {
                let [a] = if shape == Shape::General { f.operand() } else { [*unread] };
                &jacobian::double(f, shape, &a, &f.state())
            }
            Self::JacobianAdd => &jacobian::add(f, &f.state(), &f.operand()),
            Self::JacobianAddCoZ => {
                let [x, y, ..] = f.state::<5>();
                &jacobian::add_co_z(f, &[x, y], &f.operand())
            }
            Self::Rescale => &jacobian::rescale(f, &f.state(), &f.operand::<1>()[0]),
            Self::ConstantTerm => &[jacobian::constant_term(f, &f.operand::<1>()[0], &f.state())],
            Self::SlopeLadderStart => {
                let ([.., x, y], [a]) = (f.state::<7>(), f.operand());
                &slope_ladder::start(f, &a, [&x, &y])
            }
            Self::SlopeLadderStep => &slope_ladder::step(f, &f.state()),
            Self::SlopeLadderFinish => {
                let [line @ .., x, y] = f.state::<7>();
                &slope_ladder::finish(f, &line, [&x, &y])
            }
            Self::EdwardsDouble(a) => &edwards::double(f, a, unread, &f.state()),
            Self::EdwardsAdd(a) => &edwards::add(f, a, unread, &f.state(), &f.operand(), None),
            Self::EdwardsAddProjective(a) => {
                let [entry @ .., z] = f.operand::<4>();
                &edwards::add(f, a, unread, &f.state(), &entry, Some(&z))
            }
            Self::EdwardsAddAndLookUp => {
                let [e, g, h, z, entry @ .., _, negative] = f.state::<9>();
                f.looks_up(4..7);
                &edwards::add_signed(f, &[e, g, h, z], &entry, (Select, negative))
            }
            Self::LadderSteps => {
                let ([points @ .., swaps], [u, a24]) = (f.state::<5>(), f.operand());
                let [a, b, c, d] = ladder::step(f, &points, [&u, &a24], (SelectByTopBit, swaps));
                &[a, b, c, d, f.step(ShiftWord, &[&swaps])]
            }
            Self::LadderStep => {
                let [u, a24, swap] = f.operand();
                &ladder::step(f, &f.state(), [&u, &a24], (Select, swap))
            }
            Self::SquarePair => &f.state::<2>().map(|a| f.square(&a)),
            Self::SquareInPlace => &[f.square(&f.state::<1>()[0])],
        };
        let name = format!("{self:?}").replace("(General)", "").replace(['(', ')'], "");
        Formula { name, ..f.finish(results) }
    }
}

/// A field element in a formula: an input, or the result of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(pub usize);

/// Where a node is read from or written to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    State(usize),
    Operand(usize),
    Temporary,
}

#[derive(Clone)]
pub struct Step {
    pub operation: Operation,
    pub inputs: Vec<Node>,
    pub result: Node,
}

#[derive(Default)]
pub struct Formula {
    /// Its name in the library's `Routine`.
    pub name: String,
    /// One for each node.
    pub places: Vec<Place>,
    pub steps: Vec<Step>,
    /// How many elements it uses of the state and of the operand.
    pub lengths: [usize; 2],
    /// The elements of the state that a look-up replaces, by the index that follows them.
    pub looked_up: Option<Range<usize>>,
}

impl Formula {
    /// Whether any step after the one at `index` reads the node.
    pub fn is_read_after(&self, index: usize, node: Node) -> bool {
        self.steps[index + 1..].iter().any(|step| step.inputs.contains(&node))
    }

    /// For each node, the slot that it has if it is a temporary. A result may replace an input.
    pub fn slots(&self) -> Vec<usize> {
        let (mut slots, mut live) = (vec![0; self.places.len()], Vec::<Node>::new());
        for (index, &Step { result, .. }) in self.steps.iter().enumerate() {
            live.retain(|&node| self.is_read_after(index, node));
            if self.places[result.0] == Place::Temporary {
                let is_free = |slot: &usize| live.iter().all(|node| slots[node.0] != *slot);
                slots[result.0] = (0..).find(is_free).expect("the range is endless");
                live.push(result);
            }
        }
        slots
    }

    /// The same steps, in an order that needs the fewest temporaries at once.
    pub fn compact(mut self) -> Self {
        let order = &mut Vec::new();
        (1..).find(|&room| self.extend(order, room, &mut HashSet::new()));
        self.steps = order.iter().map(|&index| self.steps[index].clone()).collect();

        self
    }

    /// Completes an order of steps so that no more than `room` temporaries are ever live, if it
    /// can. `seen` has the sets of steps that were tried. A step that reads the newest result is
    /// tried first, since that is still in registers. A selection is tried last: it only copies an
    /// input.
    fn extend(&self, order: &mut Vec<usize>, room: usize, seen: &mut HashSet<u64>) -> bool {
        if !seen.insert(order.iter().map(|index| 1 << index).sum()) {
            return false;
        }
        let mut open = Vec::from_iter((0..self.steps.len()).filter(|index| !order.contains(index)));
        let steps = &self.steps;
        let reads = |index: usize, done: usize| steps[index].inputs.contains(&steps[done].result);
        let is_temporary = |done: &&usize| self.places[steps[**done].result.0] == Place::Temporary;
        let is_live = |done: &&usize| open.iter().any(|&index| reads(index, **done));
        if order.iter().filter(is_temporary).filter(is_live).count() > room {
            return false;
        }
        let follows = |index| order.last().is_some_and(|&newest| reads(index, newest));
        open.sort_by_key(|&index| {
            (!follows(index), matches!(steps[index].operation, Select | SelectByTopBit))
        });
        for &index in &open {
            if !open.iter().any(|&earlier| earlier < index && self.must_follow(index, earlier)) {
                order.push(index);
                if self.extend(order, room, seen) {
                    return true;
                }
                order.pop();
            }
        }
        open.is_empty()
    }

    /// Whether a step reads an earlier one's result, or overwrites an element that it reads.
    fn must_follow(&self, index: usize, earlier: usize) -> bool {
        let (step, earlier) = (&self.steps[index], &self.steps[earlier]);
        let place = self.places[step.result.0];
        let is_replaced = |node: &Node| place != Place::Temporary && self.places[node.0] == place;
        step.inputs.contains(&earlier.result) || earlier.inputs.iter().any(is_replaced)
    }
}

/// The steps, as in `t3 = Mul s0 o1; s0 = Sub t3 s2`: temporaries, the state and the operand. The
/// prover takes them as a hint of where one operation ends and the next begins.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |node: &Node| match self.places[node.0] {
            Place::State(index) => format!("s{index}"),
            Place::Operand(index) => format!("o{index}"),
            Place::Temporary => format!("t{}", node.0),
        };
        let step = |Step { operation, inputs, result }: &Step| {
            let inputs = Vec::from_iter(inputs.iter().map(name));
            format!("{} = {operation:?} {}", name(result), inputs.join(" "))
        };
        f.write_str(&Vec::from_iter(self.steps.iter().map(step)).join("; "))
    }
}

struct Recorder {
    formula: RefCell<Formula>,
    joins_products: bool,
    is_plain: bool,
}

impl Recorder {
    fn node(&self, place: Place) -> Node {
        let places = &mut self.formula.borrow_mut().places;
        places.push(place);
        Node(places.len() - 1)
    }

    fn state<const K: usize>(&self) -> [Node; K] {
        self.formula.borrow_mut().lengths[0] = K;
        std::array::from_fn(|index| self.node(Place::State(index)))
    }

    fn operand<const K: usize>(&self) -> [Node; K] {
        self.formula.borrow_mut().lengths[1] = K;
        std::array::from_fn(|index| self.node(Place::Operand(index)))
    }

    fn looks_up(&self, entry: Range<usize>) {
        let formula = &mut self.formula.borrow_mut();
        formula.lengths[1] = COLUMNS * entry.len();
        formula.looked_up = Some(entry);
    }

    fn step(&self, operation: Operation, inputs: &[&Node]) -> Node {
        let inputs = inputs.iter().map(|&&node| node).collect();
        let result = self.node(Place::Temporary);
        self.formula.borrow_mut().steps.push(Step { operation, inputs, result });
        result
    }

    /// Makes each of the results overwrite its element of the state, as soon as it is computed.
    fn finish(&self, results: &[Node]) -> Formula {
        let mut formula = self.formula.take();
        for (index, &result) in results.iter().enumerate() {
            let old = formula.places.iter().position(|&place| place == Place::State(index));
            let step = formula.steps.iter().position(|step| step.result == result);
            let (old, step) = old.zip(step).expect("each element of the state is computed anew");
            assert!(!formula.is_read_after(step, Node(old)), "an input is read too late");
            formula.places[result.0] = Place::State(index);
        }
        formula
    }
}

/// The generator tracks bounds for itself, so it takes lazy operations as plain ones.
impl Arithmetic for Recorder {
    type Element = Node;
    type Condition = (Operation, Node);

    fn add(&self, a: &Node, b: &Node) -> Node {
        self.step(Add, &[a, b])
    }

    fn sub(&self, a: &Node, b: &Node) -> Node {
        self.step(Sub, &[a, b])
    }

    fn mul(&self, a: &Node, b: &Node) -> Node {
        self.step(Mul, &[a, b])
    }

    fn square(&self, a: &Node) -> Node {
        self.step(Square, &[a])
    }

    fn mul_constant(&self, a: &Node, constant: &Node) -> Node {
        self.mul(constant, a)
    }

    fn select(&self, (operation, word): Self::Condition, a: &Node, b: &Node) -> Node {
        self.step(operation, &[&word, a, b])
    }

    fn half(&self, a: &Node) -> Option<Node> {
        (!self.is_plain).then(|| self.step(Half, &[a]))
    }

    fn mul_sub(&self, [a, b]: [&Node; 2], [c, d]: [&Node; 2]) -> Node {
        match self.joins_products {
            true => self.step(MulSubMul, &[a, b, c, d]),
            false => self.sub(&self.mul(a, b), &self.mul(c, d)),
        }
    }

    fn mul_sub_square(&self, [a, b]: [&Node; 2], c: &Node) -> Node {
        match self.joins_products {
            true => self.step(MulSubSquare, &[a, b, c]),
            false => self.sub(&self.mul(a, b), &self.square(c)),
        }
    }

    fn scale_add(&self, [a, constant]: [&Node; 2], b: &Node) -> Node {
        match self.is_plain {
            true => self.add(b, &self.mul(a, constant)),
            false => self.step(ScaleAdd, &[a, constant, b]),
        }
    }
}
