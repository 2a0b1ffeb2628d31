//! Runs the guides as they are written, and tests the templates that they start from.

use std::fs;

use crate::support::*;

fn empty_folder() -> Workspace {
    let workspace = Workspace::empty();
    fs::remove_file(workspace.path("grader.toml")).unwrap();
    workspace
}

/// Runs each `$` line of a console block, and asserts that it prints the lines shown under it.
/// Returns the number of commands.
fn run_commands(workspace: &Workspace, block: &str) -> usize {
    let steps: Vec<_> = block.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let (line, status) = line.split_once("# exits with ").unwrap_or((line, "0"));
        let mut command = match line.split_once(' ').unwrap_or((line, "")) {
            ("grader", args) => workspace.command(args),
            (program, args) => workspace.command_for(program, args),
        };
        prefer_python_with_pytest(&mut command);
        let printed = run(&mut command, status.parse().unwrap()).stdout;
        let is_printed = |shown| printed.lines().any(|line| line == shown);
        assert!(shown.lines().all(is_printed), "{step}\nprinted:\n{printed}");
    }
    steps.len()
}

#[test]
fn the_guide_leads_from_an_empty_folder_to_a_verified_problem() {
    require!("python3");
    follow(include_str!("../../docs/setting-problems.md"));
}

#[test]
fn the_teachers_guide_leads_from_an_empty_folder_to_a_gradebook() {
    require!("python3");
    follow(include_str!("../../docs/teaching.md"));
}

#[test]
fn the_commands_of_the_guide_to_ci_work() {
    require!("python3");
    follow(include_str!("../../docs/ci.md"));
}

#[test]
fn each_recipe_for_an_assignment_works() {
    require!("python3", "gcc", "make", "valgrind", "pytest");
    follow(include_str!("../../docs/recipes.md"));
}

#[test]
fn each_recipe_for_a_framework_works() {
    require!("pytest", "javac", "g++", "rustc", "go", "node");
    follow(include_str!("../../docs/frameworks.md"));
}

fn follow(guide: &str) {
    let workspace = empty_folder();
    let mut commands = 0;
    let pieces: Vec<_> = guide.split("```").collect();
    for [prose, block] in pieces.as_chunks().0 {
        if block.starts_with("console") {
            commands += run_commands(&workspace, block);
            continue;
        }
        // Any other block is the contents of the file that the sentence before it names last.
        let (lead, path) = prose
            .trim_end()
            .trim_end_matches("`:")
            .rsplit_once('`')
            .unwrap();
        let before = if lead.ends_with("add to ") {
            fs::read_to_string(workspace.path(path)).unwrap_or_default()
        } else {
            String::new()
        };
        workspace.write(path, before + block.split_once('\n').unwrap().1);
    }
    assert_eq!(commands, guide.matches("\n$ ").count());
}

#[test]
fn the_templates_work_unchanged_in_each_language() {
    assert_templates_work("python", "python3");
    assert_templates_work("cpp", "g++");
    assert_templates_work("rust", "rustc");
}

fn assert_templates_work(language: &str, tool: &str) {
    require!(tool);
    let workspace = empty_folder();
    workspace.grader(&format!("init --language {language}"), 0);
    assert_eq!(workspace.verdicts(), "example-student=AC");
    assert_eq!(workspace.grader("regen --check", 0).stderr, "");
    assert_eq!(workspace.grader("verify", 0).stderr, "");
    workspace.write("problems/largest/tests/short.in", "2\n1\n");
    assert_contains(
        workspace.grader("regen", 1).stderr,
        &["test short", "invalid"],
    );
}

#[test]
fn init_and_new_overwrite_nothing_and_add_no_example_to_a_real_course() {
    let workspace = Workspace::new("");
    workspace.write("grader.toml", "# mine\n");
    assert_eq!(workspace.grader("init", 0).stdout, "");
    assert_contains(
        workspace.grader("new Double", 2).stderr,
        &["problems/double", "exists"],
    );
    for name in ["../outside", "a/b", ".hidden", ""] {
        assert_contains(
            workspace.grader(&format!("new '{name}'"), 2).stderr,
            &["cannot name a problem"],
        );
    }
    assert_eq!(workspace.read("grader.toml"), "# mine\n");
    assert_eq!(fs::read_dir(workspace.path("problems")).unwrap().count(), 1);
    assert!(!workspace.path("submissions").exists());
}
