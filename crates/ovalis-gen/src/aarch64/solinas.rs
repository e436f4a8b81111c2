//! Reduction modulo 2^255 - 19 and 2^448 - 2^224 - 1, where any number below R stands for its class.

use super::code::{Code, Word, ZERO};
use crate::x86_64::solinas::Solinas;

pub fn reduce(code: &mut Code, prime: Solinas, mut sum: Vec<Word>) -> Vec<Word> {
    let high = sum.split_off(prime.words());
    sum.push(ZERO);
    match prime {
        Solinas::P25519 => fold_255(code, &mut sum, &high),
        Solinas::P448 => fold_448(code, &mut sum, &high),
    }
    sum.truncate(high.len());
    sum
}

/// R = 38.
fn fold_255(code: &mut Code, sum: &mut [Word], high: &[Word]) {
    const FOLD: Word = Word::Constant(38);
    code.add_product(sum, high, FOLD);
    let top = code.value("mul", &[sum[4], FOLD], "");
    code.add(&mut sum[..4], &[top]);
    // After a second carry the sum is below 38^2, so the low word takes the fold.
    let last = code.step("csel", &[FOLD, ZERO], ", hs");
    sum[0] = code.value("add", &[sum[0], last], "");
}

/// R = w + 1 for w = 2^224. With H = H0 + H1 w, H R = H + H1 w + (H1 + H0 w).
fn fold_448(code: &mut Code, sum: &mut [Word], high: &[Word]) {
    let mut upper = high.to_vec();
    upper[..3].fill(ZERO);
    upper[3] = code.value("and", &[high[3]], ", #0xffffffff00000000");
    let rotate =
        |index: usize| code.value("extr", &[high[(index + 4) % 7], high[(index + 3) % 7]], ", #32");
    let rotated: Vec<Word> = (0..7).map(rotate).collect();
    [high, &upper, &rotated].into_iter().for_each(|term| code.add(sum, term));

    // After a second carry the sum is below 3(w + 1), so four words take the fold.
    for words in [8, 4] {
        let top = std::mem::replace(&mut sum[7], ZERO);
        let shifted = code.value("lsl", &[top], ", #32");
        code.add(&mut sum[..words], &[top, ZERO, ZERO, shifted]);
    }
}
