//! Kernels for 32-bit processors, which have no carry-less multiplier.
//!
//! They are straight-line Rust with no table. A wide product calls narrower ones by Karatsuba's
//! method, and the narrowest call the library's `word_product`, or are assembly.

use super::karatsuba::Words;
use super::{PRODUCT, SQUARE, Writer, tail};
use crate::arm;

pub struct Scalar {
    /// Whether the narrowest products are unrolled Arm assembly.
    pub has_assembly: bool,
}

impl Writer for Scalar {
    fn product(&self, name: &str, words: usize) -> String {
        let mut code = Code::default();
        if self.has_assembly && words <= arm::carryless::MAX_WORDS {
            code.line(format!("{name}_saving(out, a, b);"));
            let source = arm::carryless::product(&format!("{name}_saving"), words);
            return source + &code.function("#[inline(always)]", name, PRODUCT, &[]);
        }
        let [a, b] = ["a", "b"].map(|pointer| element(pointer, words));
        let wide =
            if words <= 3 { code.product(&a, &b) } else { code.karatsuba(&a, &b, Code::call) };
        code.function("#[inline(never)]", name, PRODUCT, &wide)
    }

    fn mul(&self, name: &str, exponents: &[usize]) -> String {
        let mut code = Code::default();
        let [a, b] = ["a", "b"].map(|pointer| element(pointer, exponents[0].div_ceil(32)));
        let wide = code.call(&a, &b);
        let result = code.reduce(wide, exponents);
        code.function("#[inline(never)]", name, PRODUCT, &result)
    }

    fn square(&self, name: &str, exponents: &[usize]) -> String {
        let (mut code, words) = (Code::default(), exponents[0].div_ceil(32));
        let power: Vec<String> = (0..words).map(|index| format!("p{index}")).collect();
        for (name, word) in power.iter().zip(element("a", words)) {
            code.line(format!("let mut {name} = {word};"));
        }
        code.line("for _ in 0..times {".into());
        let halves = |word| [format!("spread({word} & 0xffff)"), format!("spread({word} >> 16)")];
        let wide = power.iter().flat_map(halves).collect();
        let result = code.reduce(wide, exponents);
        code.line(format!("[{}] = [{}];", power.join(", "), result.join(", ")));
        code.line("}".into());
        code.function("#[inline(never)]", name, SQUARE, &power)
    }
}

/// The expressions that read so many words at a pointer.
fn element(pointer: &str, words: usize) -> Vec<String> {
    (0..words).map(|index| format!("*{pointer}.add({index})")).collect()
}

/// A word is an expression.
#[derive(Default)]
struct Code {
    lines: Vec<String>,
}

impl Code {
    fn line(&mut self, text: String) {
        self.lines.push(format!("        {text}\n"));
    }

    fn value(&mut self, expression: String) -> String {
        let name = format!("v{}", self.lines.len());
        self.line(format!("let {name} = {expression};"));
        name
    }

    fn function(mut self, inline: &str, name: &str, parameters: &str, result: &[String]) -> String {
        for (index, word) in result.iter().enumerate() {
            self.line(format!("out.add({index}).write({word});"));
        }
        format!(
            "{inline}\nunsafe fn {name}({parameters}) {{\n    \
             // SAFETY: the caller passes as many words as the kernel's width needs.\n    \
             unsafe {{\n{}    }}\n}}\n\n",
            self.lines.concat(),
        )
    }

    /// a * b by the function for their width. A factor is a run of an argument, or is copied.
    fn call(&mut self, a: &[String], b: &[String]) -> Vec<String> {
        let words = a.len();
        let [a, b] = [a, b].map(|factor| match factor[0].strip_prefix('*') {
            Some(pointer) => pointer.to_owned(),
            None => self.value(format!("[{}]", factor.join(", "))) + ".as_ptr()",
        });
        let room = self.value(format!("&mut MaybeUninit::<[Word; {}]>::uninit()", 2 * words));
        let wide = self.value(format!("{room}.as_mut_ptr().cast::<Word>()"));
        self.line(format!("product_{words}({wide}, {a}, {b});"));
        element(&wide, 2 * words)
    }

    /// Replaces x^(32w) by the tail of f * x^(32w - m), a word at a time from the top.
    fn reduce(&mut self, mut wide: Vec<String>, exponents: &[usize]) -> Vec<String> {
        assert!(exponents[0] - exponents[1] >= 32, "a word would fold into itself");
        let words = wide.len() / 2;
        while wide.len() > words {
            let top = wide.pop().expect("there are words");
            let top = self.value(top);
            for exponent in tail(exponents, 32 * words) {
                let (index, shift) = (wide.len() - words + exponent / 32, exponent % 32);
                if shift == 0 {
                    wide[index] += &format!(" ^ {top}");
                } else {
                    wide[index] += &format!(" ^ ({top} << {shift})");
                    wide[index + 1] += &format!(" ^ ({top} >> {})", 32 - shift);
                }
            }
        }
        wide
    }
}

impl Words for Code {
    type Word = String;

    fn xor(&mut self, a: &String, b: &String) -> String {
        self.value(format!("{a} ^ {b}"))
    }

    fn multiply(&mut self, a: &String, b: &String) -> [String; 2] {
        let product = self.value(format!("word_product({a}, {b})"));
        [format!("{product} as Word"), format!("({product} >> 32) as Word")]
    }
}
