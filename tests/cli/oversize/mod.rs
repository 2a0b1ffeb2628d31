//! Input just past each limit in `docs/limits.md` gets a refusal that names it, under a cap on memory and time.

mod archives;
mod descriptions;
mod folders;

use std::fs::{self, File};

use crate::course::{Course, DOUBLE_PY};

const MIB: u64 = 1 << 20;

/// How the input is made, the command line, its exit status, and what it must say, with `|` between the phrases.
type Case = (fn(&Course), &'static str, i32, &'static str);

/// Each case starts with the problem `double`, and with a classmate whose work is sound.
fn assert_refused(cases: &[Case]) {
    let fault = |&(make, line, status, phrases): &Case| {
        let course = Course::new("");
        make(course.submit("bo.py", DOUBLE_PY));
        let mut command = course.capped(&line.split(' ').collect::<Vec<_>>());
        let output = command.args(["--format", "json"]).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let is_clear = output.status.code() == Some(status)
            && phrases.split('|').all(|phrase| said.contains(phrase));
        (!is_clear).then(|| {
            format!(
                "wanted {status} and {phrases}, got {}:\n{said:.900}\n",
                output.status
            )
        })
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

impl Course {
    /// It takes no disk beyond its start.
    fn sparse(&self, path: &str, start: &str, size: u64) -> &Self {
        File::options()
            .write(true)
            .open(self.write(path, start).root.join(path))
            .unwrap()
            .set_len(size)
            .unwrap();
        self
    }

    /// Links to one empty file, which are quicker to make than files.
    fn crowd(&self, folder: &str, extension: &str, count: usize) -> &Self {
        let path = |number| self.root.join(format!("{folder}/f{number}.{extension}"));
        self.write(path(0), "");
        (1..count).for_each(|number| fs::hard_link(path(0), path(number)).unwrap());
        self
    }
}

/// `pattern` so many times, with each `@` as the number of the copy.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count)
        .map(|number| pattern.replace('@', &number.to_string()))
        .collect()
}
