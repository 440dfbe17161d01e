// Workers mirror files to a slow store. Sharding by owner gives one worker most of them.
// Decoy: digest takes the CPU, and main waits for every worker.
// Expect: mirror_shard|put_object|split_files lock|syscall waiting
use std::thread;
use std::time::Duration;

const WORKERS: usize = 6;

fn owner_of(file: usize) -> usize {
    if file % 10 < 7 { 0 } else { file / 10 }
}

fn split_files(fixed: bool) -> Vec<Vec<usize>> {
    let mut shards = vec![Vec::new(); WORKERS];
    for file in 0..360 {
        let key = if fixed { file } else { owner_of(file) }; // FIX
        shards[key % WORKERS].push(file);
    }
    shards
}

#[inline(never)]
fn digest(file: usize) -> usize {
    (0..250_000).fold(file, |sum, i| (sum ^ (sum >> 9)).wrapping_mul(40503) ^ i)
}

#[inline(never)]
fn put_object(sum: usize) -> usize {
    thread::sleep(Duration::from_millis(3));
    sum & 255
}

// No trace shows the split, so the straggler's loop counts as the place too.
fn mirror_shard(files: Vec<usize>) -> usize {
    let mut receipts = 0;
    for file in files {
        let sum = digest(file);
        receipts += put_object(sum); // FIX
    }
    receipts
}

fn main() {
    let shards = split_files(std::env::args().any(|argument| argument == "fixed"));
    let workers: Vec<_> =
        shards.into_iter().map(|files| thread::spawn(move || mirror_shard(files))).collect();
    println!("{}", workers.into_iter().map(|worker| worker.join().unwrap()).sum::<usize>());
}
