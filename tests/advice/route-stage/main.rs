// A pipeline reads, routes and labels parcels. The middle stage scans all depots for each parcel.
// Decoy: the other stages spend most of the run blocked on their channels.
// Expect: find_depot|route_parcels cpu waiting
use std::sync::mpsc::{sync_channel, Receiver, SyncSender};
use std::thread;

#[inline(never)]
fn scramble(seed: u64) -> u64 {
    (0..50_000).fold(seed, |code, i| (code ^ (code >> 17)).wrapping_mul(2654435761) ^ i)
}

fn read_parcels(output: SyncSender<u64>) {
    for number in 0..1500 {
        output.send(scramble(number) % 3_000_000).unwrap();
    }
}

#[inline(never)]
fn find_depot(depots: &[u64], postcode: u64) -> usize {
    depots.iter().position(|&last| last >= postcode).unwrap_or(depots.len()) // FIX
}

fn route_parcels(input: Receiver<u64>, output: SyncSender<usize>, fixed: bool) {
    let depots: Vec<u64> = (0..3_000_000).collect();
    for postcode in input {
        let depot = if fixed {
            depots.partition_point(|&last| last < postcode)
        } else {
            find_depot(&depots, postcode) // FIX
        };
        output.send(depot).unwrap();
    }
}

fn main() {
    let fixed = std::env::args().any(|argument| argument == "fixed");
    let (parcels, unrouted) = sync_channel(8);
    let (routed, unlabelled) = sync_channel(8);
    thread::spawn(move || read_parcels(parcels));
    thread::spawn(move || route_parcels(unrouted, routed, fixed));
    let labels = unlabelled.iter().fold(0, |sum, depot| sum ^ scramble(depot as u64));
    println!("{labels}");
}
