// A sample submission. It shows AC in Rust.

fn main() {
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (n, k) = line.split_once(' ').unwrap();
        let (n, k): (usize, usize) = (n.parse().unwrap(), k.parse().unwrap());
        let mut steps: Vec<usize> = (0..=n).rev().collect();
        for x in n + 1..=k {
            let mut best = steps[x - 1] + 1;
            if x > 1 {
                best = best.min(steps[x.div_ceil(2)] + 1 + x % 2);
            }
            steps.push(best);
        }
        println!("{}", steps[k]);
    }
}
