//! Point formulas, described once in field operations. Each processor's back end builds them into
//! whole routines.

pub mod edwards;
pub mod jacobian;

/// A point formula, named as in the library's `Routine`.
#[derive(Clone, Copy)]
pub struct Routine {
    pub name: &'static str,
    pub formula: fn(&mut Formula),
}

/// A field element in a formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value(pub usize);

pub type Formula<'a> = dyn Builder + 'a;

/// Builds a routine that updates the elements of a state in place, and reads those of an operand.
pub trait Builder {
    fn state_elements(&mut self, count: usize) -> Vec<Value>;
    fn operand_elements(&mut self, count: usize) -> Vec<Value>;
    /// Replaces an element of the state, which must not be read again, with the newest value.
    fn set(&mut self, target: Value, value: Value);
    fn add(&mut self, a: Value, b: Value) -> Value;
    fn sub(&mut self, a: Value, b: Value) -> Value;
    /// Only Montgomery residues are halved.
    fn half(&mut self, a: Value) -> Value;
    fn mul(&mut self, a: Value, b: Value) -> Value;
    fn square(&mut self, a: Value) -> Value;
    /// The first product minus the second.
    fn mul_sub(&mut self, [a, b]: [Value; 2], [c, d]: [Value; 2]) -> Value {
        let first = self.mul(a, b);
        let second = if c == d { self.square(c) } else { self.mul(c, d) };
        self.sub(first, second)
    }
}

impl Formula<'_> {
    fn state<const K: usize>(&mut self) -> [Value; K] {
        let elements = self.state_elements(K);
        std::array::from_fn(|index| elements[index])
    }

    fn operand<const K: usize>(&mut self) -> [Value; K] {
        let elements = self.operand_elements(K);
        std::array::from_fn(|index| elements[index])
    }
}
