//! Checks the reference of Catch That Cow with the Bellman-Ford algorithm, on a number line that is
//! far longer than needed and includes negative points.

use crate::random::Random;
use crate::reference::Reference;

fn brute_force(farmer: usize, cow: usize) -> usize {
    let limit = 3 * farmer.max(cow) as isize + 10;
    let index = |point: isize| (point + limit) as usize;
    let mut steps = vec![usize::MAX; index(limit) + 1];
    steps[index(farmer as isize)] = 0;
    loop {
        let before = steps.clone();
        for from in (-limit..=limit).chain((-limit..=limit).rev()) {
            for to in [from - 1, from + 1, from * 2] {
                if to.abs() <= limit {
                    steps[index(to)] = steps[index(to)].min(steps[index(from)].saturating_add(1));
                }
            }
        }
        if steps == before {
            return steps[index(cow as isize)];
        }
    }
}

#[test]
fn reference_agrees_with_bellman_ford() {
    let reference = Reference::compile("catch-that-cow");
    let mut random = Random(2);
    let mut cases: Vec<_> = (0..=24)
        .flat_map(|farmer| (0..=24).map(move |cow| (farmer, cow)))
        .collect();
    for _ in 0..300 {
        let max_farmer = random.pick(&[5, 50, 500]);
        cases.push((random.within(0..=max_farmer), random.within(0..=500)));
    }
    for file in cases.chunks(20) {
        let (mut input, mut expected) = (String::new(), String::new());
        for &(farmer, cow) in file {
            input += &format!("{farmer} {cow}\n");
            expected += &format!("{}\n", brute_force(farmer, cow));
        }
        reference.assert_prints(&input, &expected);
    }
}
