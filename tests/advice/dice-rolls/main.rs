// Rolls dice. The generator divides by a modulus that is always a power of two.
// Decoy: smooth does honest work.
// Expect: roll_dice|advance cpu running
use std::hint::black_box;

const ROLLS: usize = 110_000_000;

#[inline(always)]
fn advance(state: u64, modulus: u64) -> u64 {
    let product = state.wrapping_mul(25214903917);
    let shifted = product.wrapping_add(11);
    shifted % modulus // FIX
}

#[inline(never)]
fn roll_dice(modulus: u64) -> [u64; 8] {
    let (mut faces, mut state) = ([0; 8], 1);
    for _ in 0..ROLLS {
        state = advance(state, modulus); // FIX
        faces[(state >> 45) as usize & 7] += 1;
    }
    faces
}

fn roll_masked(modulus: u64) -> [u64; 8] {
    let (mut faces, mut state) = ([0; 8], 1u64);
    for _ in 0..ROLLS {
        state = state.wrapping_mul(25214903917).wrapping_add(11) & (modulus - 1);
        faces[(state >> 45) as usize & 7] += 1;
    }
    faces
}

#[inline(never)]
fn smooth(faces: &[u64; 8]) -> f64 {
    (0..15_000_000).fold(0.0, |mean, i| mean * 0.99 + faces[i & 7] as f64 * 0.01)
}

fn main() {
    let fixed = std::env::args().any(|argument| argument == "fixed");
    let modulus = black_box(1 << 48);
    let faces = if fixed { roll_masked(modulus) } else { roll_dice(modulus) };
    println!("{}", smooth(&faces));
}
