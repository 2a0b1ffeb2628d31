//! Exits with 0 if standard input is a valid test, and else says why not.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).expect("the input must be text");
    let (count, numbers) = text.strip_suffix('\n').and_then(|text| text.split_once('\n')).expect("a line is missing");
    let count: usize = count.parse().expect("N must be an integer");
    let numbers: Vec<i64> = numbers.split(' ').map(|word| word.parse().expect("not an integer")).collect();
    assert!((1..=100_000).contains(&count), "N is out of range");
    assert!(numbers.len() == count, "there must be N numbers");
    assert!(numbers.iter().all(|number| number.unsigned_abs() <= 1_000_000_000), "a number is out of range");
}
