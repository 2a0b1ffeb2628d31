//! Tests that valid settings files are read, and that mistakes get a helpful error.

use std::fs;
use std::time::Duration;

use super::*;
use crate::model::{Limits, MIB};

fn read(bytes: impl AsRef<[u8]>) -> Result<Settings, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("problem.toml");
    fs::write(&path, bytes).unwrap();
    ProblemSettings::read(&path)
        .map(|file| file.own)
        .map_err(|error| error.to_string())
}

fn open(text: &str) -> Result<Workspace, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("grader.toml"), text).unwrap();
    Workspace::open(Some(folder.path())).map_err(|error| format!("{error:#}"))
}

#[track_caller]
fn assert_contains_all(error: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| error.contains(part)),
        "{parts:?} are not all in: {error}"
    );
}

#[test]
fn limits_take_units() {
    let limits = |text: String| read(text).unwrap().limits(Limits::default());
    for (given, millis) in [
        ("1", 1000),
        ("0.3", 300),
        ("'500ms'", 500),
        ("'1.5s'", 1500),
        ("' 2 S'", 2000),
    ] {
        assert_eq!(
            limits(format!("time_limit = {given}")).time,
            Duration::from_millis(millis)
        );
    }
    for (given, mib) in [
        ("64", 64),
        ("'1GiB'", 1024),
        ("'256MB'", 256),
        ("'0.5 gb'", 512),
        ("'65536KB'", 64),
    ] {
        assert_eq!(limits(format!("memory_limit = {given}")).memory, mib * MIB);
    }
}

#[test]
fn a_bad_value_names_its_line_and_key() {
    let bad = [
        (
            "time_limit",
            "0|-1|nan|inf|1e308|5000|'fast'|'2 MB'|'1,5s'|''|true|[1]|2024-01-01",
        ),
        ("memory_limit", "0|-5|0.5|268435456|'1 s'|'nan'"),
        ("output_limit", "0|nan|'1TB'"),
        ("float_tolerance", "-1e-6|nan|6"),
        ("points", "-1|inf|'many'"),
        ("compare", "'Lines'|3"),
        ("ignore_case", "'yes'|1"),
        ("input_file", "'a/b'|'..'|''|'/etc/passwd'|\"a\\u0000\""),
        ("hidden", "'secret'|[1]"),
        ("stress_args", "'{seed}'|[true]"),
        ("groups", "3|['a']"),
    ];
    for (key, values) in bad {
        for value in values.split('|') {
            let error = read(format!("# é\n\n{key} = {value}\n")).unwrap_err();
            assert_contains_all(&error, &["problem.toml:3: ", key]);
        }
    }
}

#[test]
fn an_error_suggests_a_remedy() {
    let mistakes: [(&str, &[&str]); 13] = [
        (
            "\ntime_limt = 1",
            &[":2:", "`time_limt`", "did you mean `time_limit`?"],
        ),
        ("tolerance = 1e-6", &["did you mean `float_tolerance`?"]),
        ("memory = 5", &["did you mean `memory_limit`?"]),
        ("compare = 'line'", &["did you mean `lines`?"]),
        ("[groups.a]\npionts = 3", &[":2:", "did you mean `points`?"]),
        (
            "[groups.a]\ntime_limit = 3",
            &[":2:", "above this table's heading"],
        ),
        (
            "[groups.small]\n[groups.b]\nneeds = ['smal']",
            &[":3:", "groups.b.needs", "did you mean `small`?"],
        ),
        (
            "[groups.a]\nneeds=['b']\n[groups.b]\nneeds=['c']\n[groups.c]\nneeds=['B']",
            &[":4:", "b -> c -> b"],
        ),
        (
            "[[generate]]\nname = 'a'\n[[generate]]\nname = 'A'",
            &[":4:", "earlier entry"],
        ),
        (
            "[[generate]]\nname = 'a/../../b'",
            &[":2:", "inside the tests folder"],
        ),
        ("\n[[generate]]\nargs = []", &[":2:", "generate", "name"]),
        ("points = 1\npoints = 2", &[":2:", "points", "duplicate"]),
        (
            "\ncompare = “lines”",
            &[":2:", "compare", "straight quotes"],
        ),
    ];
    for (text, parts) in mistakes {
        assert_contains_all(&read(text).unwrap_err(), parts);
    }
}

#[test]
fn the_workspace_file_is_validated_too() {
    let mistakes = [
        ("time_limit = 1", "grader.toml:1:", "under [defaults]"),
        ("\n[default]", ":2:", "did you mean `defaults`?"),
        (
            "[defaults]\nmemory_limit = 0.1",
            ":2:",
            "defaults.memory_limit",
        ),
        (
            "[languages.c]\ntime_multiplier = nan",
            ":2:",
            "c.time_multiplier",
        ),
        ("[languages.c]\n\nrun = 'a \"b'", ":3:", "quote"),
        (
            "[languages.c]\ncomplie = 'cc'",
            ":2:",
            "did you mean `compile`?",
        ),
    ];
    for (text, line, cause) in mistakes {
        assert_contains_all(&open(text).unwrap_err(), &[line, cause]);
    }
    let points = open("[defaults]\npoints = 5").unwrap().defaults.points;
    assert!(points.is_some_and(|Points(points)| points == 5.0));
}

#[test]
fn a_given_workspace_is_not_looked_for_upward() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(folder.path().join("grader.toml"), "wrong = 1").unwrap();
    assert_eq!(
        Workspace::open(Some(&inner)).unwrap().root,
        inner.canonicalize().unwrap()
    );
    assert!(Workspace::open(Some(&inner.join("absent"))).is_err());
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let text =
        "\u{feff}# Zoë\r\n[[generate]]\r\nname =\u{a0}'big'\r\nargs = [1000, 0.5, 1e9, 'x']\r\n";
    for bytes in [
        text.into(),
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    ] {
        let generate = read(bytes).unwrap().generate.unwrap();
        assert_eq!(
            Argument::words(&generate[0].args),
            ["1000", "0.5", "1000000000", "x"]
        );
    }
}

#[test]
fn a_file_that_is_too_deep_or_too_large_is_refused() {
    assert_contains_all(
        &read(format!("hidden = {}", "[".repeat(50_000))).unwrap_err(),
        &["problem.toml:1:"],
    );
    assert_contains_all(
        &read(format!("{}a = 1", "a.".repeat(50_000))).unwrap_err(),
        &["problem.toml:1:"],
    );
    assert_contains_all(
        &read(" ".repeat(5 << 20)).unwrap_err(),
        &["larger than 4 MiB"],
    );
}

#[test]
fn a_setting_under_the_wrong_heading_is_told_where_to_go() {
    for text in ["late_penalty = 10", "[defaults]\nlate_penalty = 10"] {
        assert_contains_all(&open(text).unwrap_err(), &["move it under [classroom]"]);
    }
    for table in ["rubric", "groups"] {
        let error = read(format!("[{table}]\nhidden = true")).unwrap_err();
        assert_contains_all(&error, &["move it above this table's heading"]);
    }
}
