//! Wrong where every number is negative.

fn main() {
    let mut largest = 0_i64;
    for word in std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().skip(1) {
        largest = largest.max(word.parse().unwrap());
    }
    println!("{largest}");
}
