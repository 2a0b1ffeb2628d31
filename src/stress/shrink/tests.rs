//! Tests shrinking on small problems of each common input format. Each has a strict validator and a
//! buggy solution, and the result must be the smallest input that shows the bug.

use std::collections::HashSet;

use super::*;

/// Gets an input as the leading integers of each line, and as lines of text. Returns `None` if the
/// input is invalid, and otherwise whether the buggy solution fails on it.
type TestProblem = fn(&[Vec<i64>], &[&str]) -> Option<bool>;

/// Returns a random number below its argument.
type Random<'a> = &'a mut dyn FnMut(i64) -> i64;

/// Tests candidates one at a time in this process, and remembers the last interesting one.
struct TestOracle {
    problem: TestProblem,
    last: String,
    runs: usize,
}

impl TestOracle {
    fn fails(&self, text: &str) -> bool {
        let lines: Vec<_> = text.lines().collect();
        let numbers = |line: &&str| {
            line.split(' ')
                .map_while(|word| word.parse().ok())
                .collect()
        };
        (self.problem)(&lines.iter().map(numbers).collect::<Vec<_>>(), &lines) == Some(true)
    }
}

impl Oracle for TestOracle {
    fn first_interesting(
        &mut self,
        count: usize,
        candidates: &Candidates<'_>,
    ) -> Option<(usize, String)> {
        let found = (0..count)
            .filter_map(|index| Some((index, candidates(index)?)))
            .find(|(_, text)| {
                self.runs += 1;
                self.fails(text)
            })?;
        self.last.clone_from(&found.1);
        Some(found)
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

/// Shrinks up to three failing inputs that `generate` makes, and asserts that each result is
/// minimal and took few runs.
#[track_caller]
fn assert_shrinks(
    generate: impl Fn(Random) -> String,
    problem: TestProblem,
    is_minimal: impl Fn(&str) -> bool,
) {
    let mut state = 1_u64;
    let mut below = |bound: i64| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 24) as i64 % bound
    };
    let new_oracle = || TestOracle {
        problem,
        last: String::new(),
        runs: 0,
    };
    let inputs: Vec<_> = (0..200)
        .map(|_| generate(&mut below))
        .filter(|text| new_oracle().fails(text))
        .take(3)
        .collect();
    assert!(!inputs.is_empty());
    for text in inputs {
        let mut oracle = TestOracle {
            last: text.clone(),
            ..new_oracle()
        };
        shrink(&text, &mut oracle);
        assert!(
            is_minimal(&oracle.last) && oracle.runs < 1500,
            "after {} runs:\n{}",
            oracle.runs,
            oracle.last
        );
    }
}

fn row(length: i64, mut value: impl FnMut() -> i64) -> String {
    (0..length)
        .map(|_| value().to_string())
        .collect::<Vec<_>>()
        .join(" ")
        + "\n"
}

fn counted<'a>(count: &[i64], list: &'a [i64]) -> Option<&'a [i64]> {
    (count == [list.len() as i64] && !list.is_empty()).then_some(list)
}

fn sign_changes_the_maximum(list: &[i64]) -> bool {
    list.iter().max() != list.iter().max_by_key(|value| value.abs())
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

#[test]
fn a_list_shrinks_with_its_count() {
    let own_line: TestProblem = |lines, _| {
        if let [n, list] = lines {
            counted(n, list).map(sign_changes_the_maximum)
        } else {
            None
        }
    };
    let is_minimal = |text: &str| words(text) == 3 && text.len() <= 7;
    assert_shrinks(
        |below| format!("200\n{}", row(200, || below(2001) - 1000)),
        own_line,
        is_minimal,
    );
    let same_line: TestProblem = |lines, _| match lines {
        [all] if !all.is_empty() => counted(&all[..1], &all[1..]).map(sign_changes_the_maximum),
        _ => None,
    };
    assert_shrinks(
        |below| format!("90 {}", row(90, || below(2001) - 1000)),
        same_line,
        is_minimal,
    );
    let one_a_line: TestProblem = |lines, _| {
        let is_valid = lines.iter().all(|line| line.len() == 1);
        counted(lines.first().filter(|_| is_valid)?, &lines[1..].concat())
            .map(sign_changes_the_maximum)
    };
    assert_shrinks(
        |below| format!("50\n{}", row(50, || below(2001) - 1000).replace(' ', "\n")),
        one_a_line,
        is_minimal,
    );
}

#[test]
fn a_count_stays_right_under_a_validator_that_accepts_anything() {
    let problem: TestProblem = |lines, _| Some(lines.last()?.iter().any(|&value| value < 0));
    assert_shrinks(
        |below| format!("60\n{}", row(60, || below(99) - 9)),
        problem,
        |text| text == "1\n-1\n",
    );
}

#[test]
fn large_numbers_and_equal_numbers_are_lowered() {
    let overflow: TestProblem =
        |lines, _| Some(*lines.first().filter(|_| lines.len() == 1)?.first()? >= 1 << 31);
    assert_shrinks(
        |below| row(1, || below(1 << 39)),
        overflow,
        |text| text == "2147483648\n",
    );
    let duplicates: TestProblem = |lines, _| {
        let [n, list] = lines else { return None };
        Some(
            counted(n, list)?
                .iter()
                .enumerate()
                .any(|(index, value)| *value > 40 && list[..index].contains(value)),
        )
    };
    assert_shrinks(
        |below| format!("80\n{}", row(80, || below(900))),
        duplicates,
        |text| text == "2\n41 41\n",
    );
}

#[test]
fn test_cases_of_different_lengths_are_deleted() {
    let problem: TestProblem = |lines, _| {
        let (mut rest, mut fails) = (lines.get(1..)?, false);
        for _ in 0..*lines[0].first().filter(|_| lines[0].len() == 1)? {
            let [rows] = rest.first()?[..] else {
                return None;
            };
            let table = rest
                .get(1..=usize::try_from(rows).ok()?)
                .filter(|table| table.iter().all(|row| row.len() == 2))?;
            fails |= table.iter().filter(|row| row[0] > 90).count() > 1;
            rest = &rest[1 + table.len()..];
        }
        rest.is_empty().then_some(fails)
    };
    let case = |below: Random| {
        let rows = 1 + below(9);
        format!(
            "{rows}\n{}",
            (0..rows).map(|_| row(2, || below(100))).collect::<String>()
        )
    };
    let generate =
        |below: Random| format!("12\n{}", (0..12).map(|_| case(below)).collect::<String>());
    assert_shrinks(generate, problem, |text| text == "1\n2\n91 0\n91 0\n");
}

#[test]
fn grids_lose_rows_and_columns() {
    let numbers: TestProblem = |lines, _| {
        let (&[n, m], rows) = (&lines.first()?[..], &lines[1..]) else {
            return None;
        };
        let is_valid = rows.len() as i64 == n && rows.iter().all(|row| row.len() as i64 == m);
        is_valid.then(|| {
            rows.windows(2)
                .any(|pair| pair[0].iter().zip(&pair[1]).any(|cells| cells == (&7, &3)))
        })
    };
    let generate =
        |below: Random| (0..20).fold("20 20\n".to_owned(), |text, _| text + &row(20, || below(9)));
    assert_shrinks(generate, numbers, |text| text == "2 1\n7\n3\n");
    let square: TestProblem = |lines, text| {
        let side = usize::try_from(*lines.first()?.first()?).ok()?;
        let is_valid = text.len() == side + 1 && text[1..].iter().all(|row| row.len() == side);
        is_valid.then(|| text[1..].iter().any(|row| row.contains("#*#")))
    };
    let generate = |below: Random| {
        let cells = (0..30)
            .map(|_| row(30, || below(3)).replace(' ', ""))
            .collect::<String>();
        format!(
            "30\n{}",
            cells.replace('0', ".").replace('1', "#").replace('2', "*")
        )
    };
    assert_shrinks(generate, square, |text| {
        text.len() == 14 && text.matches('.').count() == 6
    });
}

#[test]
fn strings_shrink_with_or_without_a_count() {
    let letters = |below: Random| {
        (0..99)
            .map(|_| (b'a' + below(26) as u8) as char)
            .collect::<String>()
    };
    fn has_repeated_letter(word: &str) -> bool {
        word.as_bytes().windows(2).any(|pair| pair[0] == pair[1])
    }
    let alone: TestProblem = |_, text| {
        if let [word] = text {
            Some(has_repeated_letter(word))
        } else {
            None
        }
    };
    assert_shrinks(|below| letters(below) + "\n", alone, |text| text == "aa\n");
    let with_count: TestProblem = |lines, text| {
        (text.len() == 2 && lines[0] == [text[1].len() as i64])
            .then(|| has_repeated_letter(text[1]))
    };
    assert_shrinks(
        |below| format!("99\n{}\n", letters(below)),
        with_count,
        |text| text == "2\naa\n",
    );
}

/// Whether the edges join all of the vertices 1 to `n`, and no edge is a loop.
fn is_connected(n: i64, edges: &[Vec<i64>]) -> bool {
    let is_edge = |edge: &Vec<i64>| {
        edge.len() == 2 && edge[0] != edge[1] && edge.iter().all(|end| (1..=n).contains(end))
    };
    let mut reached = HashSet::from([1]);
    for edge in edges.iter().cycle().take(edges.len() * 6) {
        if edge.iter().any(|end| reached.contains(end)) {
            reached.extend(edge);
        }
    }
    edges.iter().all(is_edge) && reached.len() as i64 == n
}

fn tree(below: Random) -> String {
    (2..=25)
        .map(|child| format!("{} {child}\n", 1 + below(child - 1)))
        .collect()
}

#[test]
fn graphs_and_trees_stay_connected() {
    let has_a_cycle: TestProblem = |lines, _| {
        let ([n, m], edges) = (&lines.first()?[..], &lines[1..]) else {
            return None;
        };
        let distinct: HashSet<_> = edges
            .iter()
            .map(|edge| (edge.iter().min(), edge.iter().max()))
            .collect();
        (edges.len() as i64 == *m && distinct.len() == edges.len() && is_connected(*n, edges))
            .then_some(m >= n)
    };
    assert_shrinks(
        |below| format!("25 26\n{}9 24\n25 17\n", tree(below)),
        has_a_cycle,
        |text| text.starts_with("3 3\n"),
    );
    let has_a_branch: TestProblem = |lines, _| {
        let ([n], edges) = (&lines.first()?[..], &lines[1..]) else {
            return None;
        };
        let degree = |vertex| edges.iter().filter(|edge| edge.contains(&vertex)).count();
        (edges.len() as i64 == n - 1 && is_connected(*n, edges))
            .then(|| (1..=*n).any(|vertex| degree(vertex) > 2))
    };
    assert_shrinks(
        |below| format!("25\n{}", tree(below)),
        has_a_branch,
        |text| text.starts_with("4\n"),
    );
}

#[test]
fn queries_and_permutations_are_renumbered() {
    let queries: TestProblem = |lines, _| {
        let [header, list, queries @ ..] = lines else {
            return None;
        };
        let is_range = |query: &Vec<i64>| {
            query.len() == 2
                && 1 <= query[0]
                && query[0] <= query[1]
                && query[1] <= list.len() as i64
        };
        let is_valid =
            *header == [list.len() as i64, queries.len() as i64] && queries.iter().all(is_range);
        is_valid.then(|| {
            queries
                .iter()
                .any(|query| list[query[0] as usize - 1] > list[query[1] as usize - 1])
        })
    };
    let generate = |below: Random| {
        let ranges: String = (0..9)
            .map(|_| format!("{} {}\n", 10 + below(10), 25 + below(10)))
            .collect();
        format!("40 9\n{}{ranges}", row(40, || below(1000)))
    };
    assert_shrinks(generate, queries, |text| text == "2 1\n1 0\n1 2\n");
    let permutation: TestProblem = |lines, _| {
        let [n, list] = lines else { return None };
        let is_valid = (1..=counted(n, list)?.len() as i64).all(|value| list.contains(&value));
        is_valid.then(|| list.windows(3).any(|w| w[0] > w[1] && w[1] > w[2]))
    };
    let generate = |below: Random| {
        let mut left: Vec<_> = (1..=30).collect();
        format!(
            "30\n{}",
            row(30, || left.remove(below(left.len() as i64) as usize))
        )
    };
    assert_shrinks(generate, permutation, |text| text == "3\n3 2 1\n");
}

#[test]
fn any_text_shrinks_without_a_panic() {
    use proptest::prelude::*;
    let config = crate::property_test::seeded(60);
    proptest!(config, |(text in "(([0-4]|[0-4]|é|ab|-9|)[ \n\n]){0,14}")| {
        let problem: TestProblem = |_, text| Some(text.concat().len() % 3 != 1);
        let mut oracle = TestOracle { problem, last: text.clone(), runs: 0 };
        shrink(&text, &mut oracle);
        prop_assert!(oracle.last.len() <= text.len());
    });
}
