//! Which product goes into which round and lane, and which sums are gathered on the way. It depends
//! on the formula alone, and not on the field.

use std::array::from_fn;

use crate::algorithm::field::Operation;
use crate::algorithm::formula::{Formula, Node, Place, Routine, Step};
use crate::algorithm::lanes::plan::Form;

pub const PACKED_LANES: usize = 4;

/// For each lane, the lane that it takes its value from.
pub type Lanes = [u8; PACKED_LANES];
pub const UNMOVED: Lanes = [0, 1, 2, 3];

/// A lane of the result of an earlier move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source {
    pub vector: usize,
    pub lane: usize,
}

/// For each lane, a sum of small multiples.
pub type Sums = [Vec<(Source, i32)>; PACKED_LANES];

/// A step that gives one element. The last one gives the new state.
#[derive(Clone)]
pub enum Move {
    /// A ladder's state has its two points exchanged if the first word of the operand's second
    /// element is all ones.
    State {
        swapped: Option<Lanes>,
    },
    /// The operand's first element, whose lanes are the formula's operands.
    Operand,
    /// The operand as a table's entry of so many elements, each in plain words.
    Entry {
        elements: usize,
    },
    Gather(Sums),
    /// For each lane, the two factors. Both are carried.
    Round([Option<[Source; 2]>; PACKED_LANES]),
}

pub struct Layout {
    pub name: String,
    pub moves: Vec<Move>,
}

/// One permutation of one vector, with a coefficient for each lane.
pub struct Layer {
    pub vector: usize,
    pub lanes: Lanes,
    pub coefficients: [i32; PACKED_LANES],
}

/// The sums as few layers, in the order of their vectors. Terms that stay in their lanes share one,
/// which then needs no permutation.
pub fn layers(sums: &Sums) -> Vec<Layer> {
    let mut layers = Vec::<Layer>::new();
    for moves in [true, false] {
        for (lane, terms) in sums.iter().enumerate() {
            for &(source, coefficient) in terms.iter().filter(|term| (term.0.lane != lane) == moves)
            {
                let has_room = |l: &Layer| l.vector == source.vector && l.coefficients[lane] == 0;
                let index = layers.iter().position(has_room).unwrap_or_else(|| {
                    layers.push(Layer {
                        vector: source.vector,
                        lanes: UNMOVED,
                        coefficients: [0; _],
                    });
                    layers.len() - 1
                });
                layers[index].lanes[lane] = source.lane as u8;
                layers[index].coefficients[lane] = coefficient;
            }
        }
    }
    layers.sort_by_key(|layer| layer.vector);
    layers
}

/// A sum of multiples of a formula's inputs and products, in the order of their nodes.
type Terms = Vec<(Node, i32)>;

/// A product, as its result and its factors.
type Multiplication = (Node, [Terms; 2]);

impl Layout {
    pub fn new(routine: Routine) -> Self {
        let is_jacobian = matches!(routine, Routine::JacobianAdd | Routine::JacobianDouble(_));
        let formula = routine.record_plainly();
        let (mut waiting, results) = products(&formula, is_jacobian);
        let swapped = (routine == Routine::LadderStep).then_some([2, 3, 0, 1]);
        let mut builder = Builder { moves: vec![Move::State { swapped }], ..Builder::default() };
        builder.moves.push(match routine {
            Routine::JacobianAdd => Move::Entry { elements: formula.lengths[1] },
            _ => Move::Operand,
        });
        for (node, place) in (0..).map(Node).zip(&formula.places) {
            match *place {
                _ if formula.steps.iter().any(|step| step.result == node) => {}
                Place::State(lane) => builder.places.push((node, Source { vector: 0, lane })),
                Place::Operand(lane) => {
                    builder.places.push((node, Source { vector: 1, lane }));
                    builder.carried.push((vec![(node, 1)], Source { vector: 1, lane }));
                }
                Place::Temporary => {}
            }
        }
        builder.places.push((SQUARE_OF_Z, Source { vector: 0, lane: 3 }));

        while !waiting.is_empty() {
            let round = next_round(&mut waiting, &builder);
            let arrangements =
                (0..256 << round.len()).filter_map(|choice| arranged(&round, choice));
            let tried = arrangements.map(|lanes| builder.clone().with_round(&lanes));
            builder = tried.min_by_key(Builder::cost).expect("a round fits the lanes");
        }
        let sums = from_fn(|lane| builder.located(&results[lane]));
        builder.moves.push(Move::Gather(sums));
        Self { name: formula.name, moves: builder.moves }
    }
}

/// The fourth lane of a Jacobian point holds Z^2. The formula before computes it in a spare lane, which
/// saves a round.
const SQUARE_OF_Z: Node = Node(usize::MAX - 1);
const SQUARE_OF_NEW_Z: Node = Node(usize::MAX - 2);

/// A formula's products, and the four sums that are its results.
fn products(formula: &Formula, keeps_square: bool) -> (Vec<Multiplication>, Vec<Terms>) {
    let mut forms = Vec::from_iter((0..formula.places.len()).map(|node| Form::of(Node(node))));
    let sorted = |form: &Form| {
        let mut terms = form.terms.clone();
        terms.retain(|term| term.1 != 0);
        terms.sort_by_key(|term| term.0.0);
        terms
    };
    let (mut products, mut results) = (Vec::new(), vec![Vec::new(); PACKED_LANES]);
    for step @ Step { operation, inputs, result } in &formula.steps {
        let [first, last] = [inputs[0], inputs[inputs.len() - 1]];
        let is_old_z = formula.places[first.0] == Place::State(2) && results[2].is_empty();
        match (operation, Form::after(step, |node| forms[node.0].clone())) {
            (_, Some(form)) => forms[result.0] = form,
            // The state's lanes are exchanged beforehand. That exchanges the ladder's two cross
            // products too, which changes neither their sum nor the square of their difference.
            (Operation::Select, _) => forms[result.0] = forms[last.0].clone(),
            (Operation::Square, _) if keeps_square && is_old_z => {
                forms[result.0] = Form::of(SQUARE_OF_Z)
            }
            _ => products.push((*result, [first, last].map(|node| sorted(&forms[node.0])))),
        }
        if let Place::State(lane) = formula.places[result.0] {
            results[lane] = sorted(&forms[result.0]);
        }
    }
    if keeps_square {
        products.push((SQUARE_OF_NEW_Z, [results[2].clone(), results[2].clone()]));
        results[3] = vec![(SQUARE_OF_NEW_Z, 1)];
    }
    (products, results)
}

/// Takes out up to four products whose factors are known. Those that start the longest chains go first.
fn next_round(waiting: &mut Vec<Multiplication>, builder: &Builder) -> Vec<Multiplication> {
    fn chain(all: &[Multiplication], node: Node) -> usize {
        let readers =
            all.iter().filter(|(_, factors)| factors.iter().flatten().any(|t| t.0 == node));
        readers.map(|reader| 1 + chain(all, reader.0)).max().unwrap_or(0)
    }
    let is_known = |term: &(Node, i32)| builder.places.iter().any(|place| place.0 == term.0);
    let mut ready = waiting.clone();
    ready.retain(|(_, factors)| factors.iter().flatten().all(is_known));
    ready.sort_by_key(|product| std::cmp::Reverse(chain(waiting, product.0)));
    ready.truncate(PACKED_LANES);
    waiting.retain(|product| !ready.contains(product));
    ready
}

/// One way to place a round's products. The choice has two bits for each product's lane, and from bit
/// 8 up one for the order of its factors. A choice that repeats another gives none.
fn arranged(
    round: &[Multiplication],
    choice: usize,
) -> Option<[Option<Multiplication>; PACKED_LANES]> {
    let lane = |index: usize| choice >> (2 * index) & 3;
    let is_clash = |index: usize| (0..index).any(|earlier| lane(earlier) == lane(index));
    if (0..round.len()).any(is_clash) || (round.len()..PACKED_LANES).any(|index| lane(index) != 0) {
        return None;
    }
    let mut lanes = from_fn(|_| None);
    for (index, (node, mut factors)) in round.iter().cloned().enumerate() {
        if choice >> (8 + index) & 1 == 1 {
            (factors[0] != factors[1]).then(|| factors.reverse())?;
        }
        lanes[lane(index)] = Some((node, factors));
    }
    Some(lanes)
}

#[derive(Clone, Default)]
struct Builder {
    moves: Vec<Move>,
    /// Where each input and product is.
    places: Vec<(Node, Source)>,
    /// The sums that are at hand as factors.
    carried: Vec<(Terms, Source)>,
}

impl Builder {
    fn located(&self, terms: &Terms) -> Vec<(Source, i32)> {
        let place = |node| self.places.iter().find(|place| place.0 == node).expect("it is known").1;
        terms.iter().map(|&(node, coefficient)| (place(node), coefficient)).collect()
    }

    /// A lane that holds the sum as a factor.
    fn factor(&self, terms: &Terms) -> Option<Source> {
        self.carried.iter().find(|known| known.0 == *terms).map(|known| known.1)
    }

    fn with_round(mut self, lanes: &[Option<Multiplication>; PACKED_LANES]) -> Self {
        // Each sum that is missing goes to the lane that needs it if that is free, and else to any.
        let factors = || {
            (0..2).flat_map(|side| {
                (0..).zip(lanes).flat_map(move |(lane, product)| {
                    product.as_ref().map(|product| (lane, &product.1[side]))
                })
            })
        };
        while factors().any(|(_, terms)| self.factor(terms).is_none()) {
            let (vector, mut sums) = (self.moves.len(), Sums::default());
            for may_move in [false, true] {
                for (own, terms) in factors() {
                    let is_free =
                        |&lane: &usize| sums[lane].is_empty() && (may_move || lane == own);
                    if let (None, Some(lane)) =
                        (self.factor(terms), (0..PACKED_LANES).find(is_free))
                    {
                        sums[lane] = self.located(terms);
                        self.carried.push((terms.clone(), Source { vector, lane }));
                    }
                }
            }
            self.moves.push(Move::Gather(sums));
        }
        let source = |terms| self.factor(terms).expect("it was just gathered");
        let round =
            lanes.each_ref().map(|product| Some(product.as_ref()?.1.each_ref().map(source)));
        for (lane, product) in lanes.iter().enumerate() {
            let source = Source { vector: self.moves.len(), lane };
            self.places.extend(product.as_ref().map(|product| (product.0, source)));
        }
        self.moves.push(Move::Round(round));
        self
    }

    /// Roughly, the instructions for each limb that are not the products' own. A permutation counts
    /// twice, for its latency.
    fn cost(&self) -> usize {
        let weight = |sums: &Sums| -> usize {
            layers(sums).iter().map(|layer| if layer.lanes == UNMOVED { 1 } else { 3 }).sum()
        };
        let cost = |step: &Move| match step {
            Move::Gather(sums) => weight(sums),
            Move::Round(factors) => (0..2)
                .map(|side| {
                    weight(&factors.map(|pair| Vec::from_iter(pair.map(|pair| (pair[side], 1)))))
                })
                .sum(),
            _ => 0,
        };
        self.moves.iter().map(cost).sum()
    }
}
