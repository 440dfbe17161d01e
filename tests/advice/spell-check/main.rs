// Counts the unknown words of a text. The word list is cloned for each paragraph.
// Decoy: fingerprint does honest work.
// Expect: check_text allocation running
use std::collections::HashSet;

struct Checker {
    known: HashSet<String>,
}

fn word(number: usize) -> String {
    format!("w{:x}", number * 7919 % 2503)
}

fn count_unknown(known: &HashSet<String>, paragraph: &[String]) -> usize {
    paragraph.iter().filter(|word| !known.contains(*word)).count()
}

#[inline(never)]
fn check_text(text: &[String], known: &HashSet<String>) -> usize {
    let mut unknown = 0;
    for paragraph in text.chunks(20) {
        let checker = Checker { known: known.clone() }; // FIX
        unknown += count_unknown(&checker.known, paragraph);
    }
    unknown
}

fn check_borrowed(text: &[String], known: &HashSet<String>) -> usize {
    text.chunks(20).map(|paragraph| count_unknown(known, paragraph)).sum()
}

#[inline(never)]
fn fingerprint(text: &[String]) -> u64 {
    let mut hash = 1u64;
    for byte in text.iter().flat_map(|word| word.bytes()) {
        for _ in 0..170 {
            hash = (hash ^ byte as u64).wrapping_mul(0x100000001b3).rotate_left(7);
        }
    }
    hash
}

fn main() {
    let fixed = std::env::args().any(|argument| argument == "fixed");
    let known: HashSet<String> = (0..2000).map(word).collect();
    let text: Vec<String> = (0..180_000).map(word).collect();
    let unknown = if fixed { check_borrowed(&text, &known) } else { check_text(&text, &known) };
    println!("{unknown} {}", fingerprint(&text));
}
