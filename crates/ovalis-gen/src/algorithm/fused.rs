//! A whole point formula as one routine: (state, prime, operand, times).
//!
//! Each step is either written out, so that its words pass from step to step in registers, or is a
//! call to an inner kernel, which saves no registers. Either way nothing is copied.

use num_bigint::BigUint;

use super::field::{Element, Field, Operation};
use super::formula::{COLUMNS, Formula, Place, Step};
use crate::ir::{Address, Code, Value};

/// The kernel that a step calls, and the bound of its result.
#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub max: BigUint,
}

/// Gives the kernel for an operation, or none if the operation is to be written out.
pub type Callees<'a> = &'a mut dyn FnMut(Operation) -> Option<Callee>;

pub fn fuse(code: &mut Code, field: &Field, formula: &Formula, callee: Callees) {
    let (words, slots) = (field.words(), formula.slots());
    let (state, operand) = (code.pointee(0), code.pointee(2));
    let fixed_home = |place: Place| match place {
        Place::State(index) => Some(state.skip(index * words)),
        Place::Operand(index) => Some(operand.skip(index * words)),
        Place::Temporary => None,
    };
    // A node's home is where it lies whole in memory. A temporary gets one only for a call.
    let mut slot_homes: Vec<Option<Address>> = vec![None; slots.len()];
    let mut home = |code: &mut Code, node: usize| {
        fixed_home(formula.places[node])
            .unwrap_or_else(|| *slot_homes[slots[node]].get_or_insert_with(|| code.reserve(words)))
    };
    let stored = |&place: &Place| Some(field.stored(fixed_home(place)?));
    let mut elements: Vec<Option<Element>> = formula.places.iter().map(stored).collect();
    let mut is_at_home: Vec<bool> = elements.iter().map(Option::is_some).collect();
    let mut new_state = Vec::new();

    let mut steps = |code: &mut Code| {
        for (index, Step { operation, inputs, result }) in formula.steps.iter().enumerate() {
            let element = |node: usize| elements[node].clone().expect("a step follows its inputs");
            let values: Vec<Element> = inputs.iter().map(|node| element(node.0)).collect();
            let is_in_state = formula.places[result.0] != Place::Temporary;
            let value = if let Some(Callee { name, max }) = callee(*operation) {
                let out = home(code, result.0);
                let prime = if field.reads_prime() { code.argument(1) } else { Value::Ignored };
                let mut arguments = vec![Value::Address(out), prime];
                for (node, Element { words: old, max }) in inputs.iter().zip(values) {
                    let place = home(code, node.0);
                    if !std::mem::replace(&mut is_at_home[node.0], true) {
                        code.store(place, &old);
                    }
                    elements[node.0] = Some(Element { words: place.words(words), max });
                    arguments.push(Value::Address(place));
                }
                let [] = code.call(&name, &arguments);
                is_at_home[result.0] = true;
                Element { words: out.words(words), max }
            } else {
                let mut value = field.apply(code, *operation, &values);
                if is_in_state {
                    let place = home(code, result.0);
                    code.store(place, &value.words);
                    // Its registers are worth keeping only for the very next step.
                    let next = formula.steps.get(index + 1);
                    if !next.is_some_and(|next| next.inputs.contains(result)) {
                        value.words = place.words(words);
                    }
                }
                value
            };
            new_state.extend(is_in_state.then(|| (home(code, result.0), value.max.clone())));
            elements[result.0] = Some(value);
        }
    };
    code.repeat_times(code.argument(3), |code| {
        let Some(entry) = &formula.looked_up else { return steps(code) };
        let [out, index] = [entry.start, entry.end].map(|element| state.skip(element * words));
        code.while_looking_up([out, operand, index], [COLUMNS, entry.len() * words], steps);
    });
    new_state.iter().for_each(|(place, max)| field.finish(code, *place, max));
}
