//! generator SEED COUNT BOUND: prints COUNT numbers from -BOUND to BOUND.

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let (mut seed, count, bound) = (args[0], args[1], args[2] as i64);
    let mut numbers = Vec::new();
    for _ in 0..count {
        // The same arguments must always give the same input.
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        numbers.push(((seed >> 32) as i64 % (2 * bound + 1) - bound).to_string());
    }
    println!("{count}\n{}", numbers.join(" "));
}
