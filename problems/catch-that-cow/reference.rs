//! Breadth-first search over the farmer's position.

use std::collections::VecDeque;
use std::io;

fn fewest_steps(farmer: usize, cow: usize) -> usize {
    // Only x - 1 leads back.
    if farmer >= cow {
        return farmer - cow;
    }
    // To land two or more past the cow is no better than to step back before doubling.
    let farthest = cow + 1;
    let mut seen = vec![false; farthest + 1];
    let mut queue = VecDeque::from([(farmer, 0)]);
    loop {
        let (at, steps) = queue.pop_front().expect("x + 1 always leads to the cow");
        if at == cow {
            return steps;
        }
        for next in [at.saturating_sub(1), at + 1, at * 2] {
            if next <= farthest && !seen[next] {
                seen[next] = true;
                queue.push_back((next, steps + 1));
            }
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input
        .split_ascii_whitespace()
        .map(|word| word.parse().unwrap());
    while let (Some(farmer), Some(cow)) = (numbers.next(), numbers.next()) {
        println!("{}", fewest_steps(farmer, cow));
    }
}
