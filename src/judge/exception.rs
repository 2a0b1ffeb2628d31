//! Finds the error, and the line of the student's code, in a crashed program's standard error.

use std::fmt;

use crate::text::{one_line, shorten};

/// Words by which the runtimes of the supported languages announce a crash.
const CRASH_WORDS: [&str; 9] = [
    "Exception",
    "panicked at",
    "panic:",
    "fatal error",
    "terminate called",
    "Assertion",
    "overflowed its",
    "Stack overflow",
    SANITIZER_ERROR,
];
/// Marks a sanitizer's error, as in `==123==ERROR: AddressSanitizer: SEGV on unknown address`.
const SANITIZER_ERROR: &str = "==ERROR: ";
const MAX_TEXT_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct Exception {
    /// The error as the runtime worded it, short and on one line.
    pub text: String,
    /// The file and line in the program's own sources, as in `sum.py line 2`.
    location: Option<String>,
}

impl Exception {
    /// `sources` are the names of the program's own files. `None` if nothing was printed.
    pub fn find(stderr: &str, sources: &[String]) -> Option<Self> {
        let lines = stderr.lines().map(str::trim_end);
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        let last = lines.len().checked_sub(1)?;
        let mut locations = lines
            .iter()
            .filter_map(|line| sources.iter().find_map(|name| location_in(line, name)));
        // Python prints the error and the innermost frame last. Other languages print them first.
        let (index, location) = if stderr.contains("Traceback (most recent call last)") {
            (last, locations.next_back())
        } else {
            let first_error = lines.iter().position(|line| announces_crash(line));
            (first_error.unwrap_or(last), locations.next())
        };
        let text = error_text(lines[index], lines.get(index + 1).copied());
        let text = shorten(&one_line(&text), MAX_TEXT_CHARS);
        Some(Self { text, location })
    }

    /// The name of its class, such as `IndexError`, if the text starts with one.
    pub fn type_name(&self) -> Option<&str> {
        let name = self.text.split([':', ',']).next()?.trim();
        (name.ends_with("Error") || name.ends_with("Exception")).then_some(name)
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(place) => write!(f, "{}, at {}", self.text, one_line(place)),
            None => f.write_str(&self.text),
        }
    }
}

fn announces_crash(line: &str) -> bool {
    let first_word = line.split([':', ' ']).next().unwrap_or_default();
    first_word.ends_with("Error") || CRASH_WORDS.iter().any(|words| line.contains(words))
}

/// Rust, C++ and C# give the cause on the next line, and Java puts the thread's name before it.
fn error_text(line: &str, next: Option<&str>) -> String {
    if let Some((_, error)) = line.split_once(SANITIZER_ERROR) {
        // The addresses after it differ from run to run.
        return error.split(" on ").next().unwrap_or(error).into();
    }
    match next.map(str::trim_start) {
        Some(next) if line.contains("panicked at") && line.ends_with(':') => {
            format!("panic: {next}")
        }
        Some(next) if next.starts_with("what():") || line == "Unhandled Exception:" => {
            format!("{line} {next}")
        }
        _ => match line.split_once("\" ") {
            Some((_thread, error)) if line.starts_with("Exception in") => error.into(),
            _ => line.trim_start_matches("Unhandled exception. ").into(),
        },
    }
}

/// Reads `name:12`, .NET's `name:line 12` or Python's `name", line 12`, which in a notebook has a cell.
fn location_in(line: &str, name: &str) -> Option<String> {
    let (before, after) = line.split_once(name)?;
    if let Some(place) = after.strip_prefix("\", cell ") {
        return Some(format!(
            "{name} cell {}",
            shorten(place.split(", in ").next()?, 30)
        ));
    }
    let rest = after
        .strip_prefix(":line ")
        .or(after.strip_prefix(':'))
        .or(after.strip_prefix("\", line "))?;
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    let is_whole_name = !before.ends_with(char::is_alphanumeric);
    let number: u32 = digits.parse().ok()?;
    is_whole_name.then(|| format!("{name} line {number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(stderr: &str, source: &str) -> String {
        Exception::find(stderr, &[source.into()])
            .unwrap()
            .to_string()
    }

    #[test]
    fn the_exception_and_the_students_own_line_are_found() {
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n  \
                      File \"a.py\", line 2, in f\n  File \"/usr/lib/data.py\", line 70, in g\n\
                      IndexError: too far\n";
        assert_eq!(found(python, "a.py"), "IndexError: too far, at a.py line 2");
        let java = "Exception in thread \"main\" java.util.NoSuchElementException\n\
                    \tat java.base/S.n(S.java:9)\n\tat A.main(A.java:4)\n";
        assert_eq!(
            found(java, "A.java"),
            "java.util.NoSuchElementException, at A.java line 4"
        );
        let rust = "\nthread 'main' panicked at a.rs:3:5:\nboom\n";
        assert_eq!(found(rust, "a.rs"), "panic: boom, at a.rs line 3");
        let sanitizer = "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60\n\
                         #0 0x55 in f() /p/a.h:1\n#1 0x56 in HandleExceptions()\n";
        assert_eq!(
            found(sanitizer, "a.h"),
            "AddressSanitizer: heap-use-after-free, at a.h line 1"
        );
    }
}
