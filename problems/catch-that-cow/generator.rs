//! Prints random cases.

use std::env;
use std::process::ExitCode;

const USAGE: &str = "\
usage: generator SEED
           a few cases, whose number and size depend on the seed
       generator SEED CASES MAX_N MAX_K
           1 to 20 cases with N and K up to these bounds, each at most 100000";

/// SplitMix64, so that a seed gives the same input on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

fn generate(arguments: &[u64]) -> Option<String> {
    let (&seed, shape) = arguments.split_first()?;
    let mut random = Random(seed);
    let (cases, max_farmer, max_cow) = match *shape {
        [] => {
            let max_cow = [3, 10, 30, 100, 1000][random.below(5)];
            let max_farmer = max_cow / (1 + random.below(4));
            (1 + random.below(6), max_farmer, max_cow)
        }
        [cases @ 1..=20, farmer @ 0..=100_000, cow @ 0..=100_000] => {
            (cases as usize, farmer as usize, cow as usize)
        }
        _ => return None,
    };
    let case = |_| {
        let (farmer, cow) = (random.below(max_farmer + 1), random.below(max_cow + 1));
        format!("{farmer} {cow}\n")
    };
    Some((0..cases).map(case).collect())
}

fn main() -> ExitCode {
    let arguments: Option<Vec<u64>> = env::args().skip(1).map(|word| word.parse().ok()).collect();
    let Some(input) = arguments.as_deref().and_then(generate) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    print!("{input}");
    ExitCode::SUCCESS
}
