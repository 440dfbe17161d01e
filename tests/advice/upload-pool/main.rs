// A pool uploads photos. The guard in "while let" lives through the job, so one worker runs at once.
// Decoy: make_preview takes the CPU. The statistics thread idles.
// Expect: worker_loop lock waiting
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{channel, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

type Job = Box<dyn FnOnce() + Send>;

static UPLOADED: AtomicU64 = AtomicU64::new(0);

struct Pool {
    sender: Sender<Job>,
    workers: Vec<JoinHandle<()>>,
}

fn worker_loop(jobs: &Mutex<Receiver<Job>>, fixed: bool) {
    if fixed {
        loop {
            let Ok(job) = jobs.lock().unwrap().recv() else { return };
            job();
        }
    }
    while let Ok(job) = jobs.lock().unwrap().recv() { // FIX
        job(); // FIX
    }
}

impl Pool {
    fn new(size: usize, fixed: bool) -> Self {
        let (sender, receiver) = channel();
        let jobs = Arc::new(Mutex::new(receiver));
        let start = |_| {
            let jobs = Arc::clone(&jobs);
            thread::spawn(move || worker_loop(&jobs, fixed))
        };
        Pool { sender, workers: (0..size).map(start).collect() }
    }

    fn submit(&self, job: impl FnOnce() + Send + 'static) {
        self.sender.send(Box::new(job)).unwrap();
    }

    fn finish(self) {
        drop(self.sender);
        for worker in self.workers {
            worker.join().unwrap();
        }
    }
}

struct Bucket;

impl Bucket {
    fn put(&self, data: &[u8]) {
        thread::sleep(Duration::from_millis(5)); // The object store answers.
        UPLOADED.fetch_add(data.iter().map(|&b| b as u64).sum(), Ordering::Relaxed);
    }
}

fn make_preview(photo: u64) -> Vec<u8> {
    let mut state = photo + 1;
    let pixel = |_| {
        for _ in 0..64 {
            state = (state ^ (state >> 31)).wrapping_mul(2654435761).wrapping_add(1);
        }
        state as u8
    };
    (0..4096).map(pixel).collect()
}

fn publish(bucket: &Bucket, photo: u64) {
    bucket.put(&make_preview(photo));
}

fn report_statistics() {
    loop {
        thread::sleep(Duration::from_millis(500));
        println!("so far: {}", UPLOADED.load(Ordering::Relaxed));
    }
}

fn main() {
    let fixed = std::env::args().nth(1).as_deref() == Some("fixed");
    thread::spawn(report_statistics);
    let pool = Pool::new(6, fixed);
    for photo in 0..250 {
        pool.submit(move || publish(&Bucket, photo));
    }
    pool.finish();
    println!("{}", UPLOADED.load(Ordering::Relaxed));
}
