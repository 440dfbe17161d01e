// Enriches accounts from a directory service. "Not found" is retried with back-off, as if it could pass.
// Decoy: score takes the CPU. The service and the token refresher mostly idle.
// Expect: with_retry syscall waiting
use std::sync::mpsc::{channel, Receiver, Sender};
use std::thread;
use std::time::Duration;

#[derive(PartialEq)]
enum Error {
    NotFound,
    Busy,
}

type Reply = Result<u64, Error>;

fn run_directory(requests: Receiver<(u64, Sender<Reply>)>) {
    let mut warmed_up = false;
    for (account, reply) in requests {
        thread::sleep(Duration::from_micros(200));
        let answer = match account {
            _ if !warmed_up => Err(Error::Busy),
            n if n % 12 == 5 => Err(Error::NotFound),
            n => Ok(n * 7919),
        };
        warmed_up = true;
        let _ = reply.send(answer);
    }
}

struct RetryPolicy {
    attempts: u32,
    first_delay: Duration,
    fixed: bool,
}

impl RetryPolicy {
    fn with_retry(&self, call: impl Fn() -> Reply) -> Reply {
        let mut delay = self.first_delay;
        for _ in 1..self.attempts {
            match call() {
                Ok(value) => return Ok(value),
                Err(Error::NotFound) if self.fixed => return Err(Error::NotFound),
                Err(_) => thread::sleep(delay), // FIX
            }
            delay *= 2;
        }
        call()
    }
}

struct Client {
    requests: Sender<(u64, Sender<Reply>)>,
    policy: RetryPolicy,
}

impl Client {
    fn call(&self, account: u64) -> Reply {
        let (reply, answer) = channel();
        self.requests.send((account, reply)).unwrap();
        answer.recv().unwrap()
    }

    fn profile(&self, account: u64) -> Option<u64> {
        self.policy.with_retry(|| self.call(account)).ok()
    }
}

fn score(profile: u64) -> u64 {
    (0..170_000).fold(profile, |s, n| (s ^ (s >> 31)).wrapping_mul(2654435761).wrapping_add(n)) % 100
}

fn enrich(client: &Client, accounts: u64) -> u64 {
    (0..accounts).filter_map(|account| client.profile(account)).map(score).sum()
}

fn refresh_tokens() {
    loop {
        thread::sleep(Duration::from_millis(600));
    }
}

fn main() {
    let fixed = std::env::args().nth(1).as_deref() == Some("fixed");
    let (requests, inbox) = channel();
    thread::spawn(move || run_directory(inbox));
    thread::spawn(refresh_tokens);
    let policy = RetryPolicy { attempts: 4, first_delay: Duration::from_millis(5), fixed };
    println!("{}", enrich(&Client { requests, policy }, 400));
}
