// A sample submission. It shows AC in Rust.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let lines: Vec<&str> = input.lines().skip(1).collect();
    // A red border spares the bounds checks.
    let width = lines[0].split(' ').count() + 1;
    let mut maze = vec![b'0'; width];
    for line in lines {
        maze.extend(line.bytes().step_by(2));
        maze.push(b'0');
    }
    let goal = maze.len() - 2;
    maze.resize(maze.len() + width, b'0');

    let mut seen = vec![0u8; maze.len()];
    let mut frontier = vec![(width, 0, false)];
    let mut moves = 0;
    while !frontier.is_empty() {
        for (at, last, smell) in std::mem::take(&mut frontier) {
            if at == goal {
                println!("{moves}");
                return;
            }
            let around = [at - width, at - 1, at + 1, at + width];
            let open = around.map(|to| maze[to] != b'0' && (maze[to] != b'3' || smell));
            let sliding = maze[at] == b'4' && open[last];
            for (way, to) in around.into_iter().enumerate() {
                let smell = maze[to] == b'2' || (smell && maze[to] != b'4');
                let bit = 1 << (2 * way + usize::from(smell));
                if open[way] && (!sliding || way == last) && seen[to] & bit == 0 {
                    seen[to] |= bit;
                    frontier.push((to, way, smell));
                }
            }
        }
        moves += 1;
    }
    println!("-1");
}
