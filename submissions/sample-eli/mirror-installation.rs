// A sample submission. It shows RE: the table is one too small for the largest houses.

fn main() {
    let lines: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
    let n = lines.len() - 1;
    let house = lines[1..].concat().into_bytes();
    let (start, goal) =
        (house.iter().position(|&cell| cell == b'#').unwrap(), house.iter().rposition(|&cell| cell == b'#').unwrap());
    let mut legs = [[0; 49]; 49];
    let mut queue = std::collections::VecDeque::from([(start / n, start % n)]);
    while let Some((row, column)) = queue.pop_front() {
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let (mut r, mut c) = (row, column);
            while r < n && c < n && house[r * n + c] != b'*' {
                if r * n + c == goal {
                    println!("{}", legs[row][column]);
                    return;
                }
                if house[r * n + c] == b'!' && legs[r][c] == 0 {
                    legs[r][c] = legs[row][column] + 1;
                    queue.push_back((r, c));
                }
                (r, c) = (r.wrapping_add_signed(down), c.wrapping_add_signed(right));
            }
        }
    }
}
