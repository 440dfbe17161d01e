// Tokenises documents. The cursor finds its character with chars().nth(), from the start each time.
// Decoy: Index::add computes a MinHash of the words.
// Expect: peek cpu running
use std::collections::HashMap;

struct Cursor<'a> {
    text: &'a str,
    index: usize,
    offset: usize,
    fixed: bool,
}

impl Cursor<'_> {
    fn peek(&self) -> Option<char> {
        if self.fixed {
            return self.text[self.offset..].chars().next();
        }
        self.text.chars().nth(self.index) // FIX
    }

    fn take_while(&mut self, wanted: fn(char) -> bool) -> (usize, usize) {
        let start = self.offset;
        while let Some(c) = self.peek() {
            if !wanted(c) {
                break;
            }
            self.index += 1;
            self.offset += c.len_utf8();
        }
        (start, self.offset)
    }
}

fn tokenize(text: &str, fixed: bool) -> Vec<&str> {
    let mut cursor = Cursor { text, index: 0, offset: 0, fixed };
    let mut words = Vec::new();
    loop {
        cursor.take_while(|c| !c.is_alphanumeric());
        let (start, end) = cursor.take_while(char::is_alphanumeric);
        if start == end {
            return words;
        }
        words.push(&text[start..end]);
    }
}

#[derive(Default)]
struct Index {
    counts: HashMap<String, u32>,
    sketches: Vec<u64>,
}

impl Index {
    fn add(&mut self, words: &[&str]) {
        for word in words {
            *self.counts.entry(word.to_string()).or_default() += 1;
        }
        for seed in 0..160u64 {
            let hash = |word: &&str| {
                word.bytes().fold(seed, |h, b| (h ^ b as u64).wrapping_mul(0x100000001b3))
            };
            self.sketches.push(words.iter().map(hash).min().unwrap_or(0));
        }
    }
}

fn load_document(number: u64) -> String {
    const STEMS: [&str; 6] = ["café", "report", "größe", "market", "niño", "window"];
    let mut state = number + 1;
    let mut text = String::new();
    for _ in 0..2400 {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        text += STEMS[(state >> 33) as usize % 6];
        text.push((b'a' + (state >> 50) as u8 % 26) as char);
        text.push(' ');
    }
    text
}

fn main() {
    let fixed = std::env::args().nth(1).as_deref() == Some("fixed");
    let mut index = Index::default();
    for number in 0..75 {
        let text = load_document(number);
        index.add(&tokenize(&text, fixed));
    }
    println!("{} {}", index.counts.len(), index.sketches.iter().fold(0, |a, b| a ^ b));
}
