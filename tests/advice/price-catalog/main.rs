// Applies price updates to a copy-on-write catalog. A snapshot that is still alive makes
// Arc::make_mut copy the whole catalog for each update.
// Decoy: verify checks each update's signature.
// Expect: apply|set_price allocation running
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone)]
struct Product {
    title: String,
    cents: u64,
}

type Products = HashMap<u32, Product>;

struct Catalog {
    products: Arc<Products>,
}

impl Catalog {
    fn load(size: u32) -> Self {
        let product = |id| Product { title: format!("Product number {id}"), cents: 1000 };
        Catalog { products: Arc::new((0..size).map(|id| (id, product(id))).collect()) }
    }

    fn snapshot(&self) -> Arc<Products> {
        Arc::clone(&self.products)
    }

    fn set_price(&mut self, id: u32, cents: u64) {
        let products = Arc::make_mut(&mut self.products); // FIX
        products.get_mut(&id).unwrap().cents = cents;
    }
}

struct Update {
    id: u32,
    cents: u64,
}

fn verify(update: &Update) -> bool {
    let mut state = update.cents ^ update.id as u64;
    for round in 0..7000 {
        state = (state ^ (state >> 29)).wrapping_mul(2654435761).wrapping_add(round);
    }
    state % 64 != 0
}

struct Feed {
    catalog: Catalog,
    journal: Vec<(usize, u64)>,
    fixed: bool,
}

impl Feed {
    fn apply(&mut self, update: &Update) {
        let before = self.catalog.snapshot(); // FIX
        let old = &before[&update.id];
        let entry = (old.title.len(), old.cents);
        if self.fixed {
            drop(before);
        }
        self.catalog.set_price(update.id, update.cents); // FIX
        self.journal.push(entry);
    }

    fn consume(&mut self, updates: impl Iterator<Item = Update>) {
        for update in updates {
            if verify(&update) {
                self.apply(&update);
            }
        }
    }
}

fn main() {
    let fixed = std::env::args().nth(1).as_deref() == Some("fixed");
    let mut feed = Feed { catalog: Catalog::load(2000), journal: Vec::new(), fixed };
    feed.consume((0..12000).map(|n| Update { id: n * 13 % 2000, cents: 500 + n as u64 % 777 }));
    let total: u64 = feed.journal.iter().map(|(length, cents)| *length as u64 + cents).sum();
    println!("{} {total}", feed.journal.len());
}
