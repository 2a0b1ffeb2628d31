//! Builds seeded classes whose true grades are known, in every layout and platform form, and checks
//! that each student gets the true grade or a review mark.

use serde_json::Value;

use crate::support::*;

const CLASSES: u64 = 48;
const NAMES: [(&str, &str); 6] = [
    ("Ada", "Quill"),
    ("Bo", "Reed"),
    ("Bo", "Reeder"),
    ("Zoë", "van Dam"),
    ("Max", "Stone"),
    ("Ada", "Stone"),
];
const FILE_NAMES: [&str; 5] = [
    "double.py",
    "Double.py",
    "double (1).py",
    "main.py",
    "homework.py",
];
const LEFTOVERS: [&str; 5] = [
    "notes.txt",
    "README.md",
    ".DS_Store",
    "__pycache__/a.pyc",
    "report.pdf",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    ByStudent,
    ByProblem,
    FilePerStudent,
    Clones,
    Canvas,
    CanvasTeams,
    Moodle,
    MoodleTeams,
    Brightspace,
}

const FORMS: [Form; 8] = [
    Form::ByStudent,
    Form::ByProblem,
    Form::FilePerStudent,
    Form::Clones,
    Form::Canvas,
    Form::Moodle,
    Form::MoodleTeams,
    Form::Brightspace,
];

/// The forms of two downloads, one for each problem. The roster is exported with the second.
const PAIRS: [[Form; 2]; 8] = [
    [Form::ByStudent, Form::ByStudent],
    [Form::FilePerStudent, Form::ByStudent],
    [Form::Clones, Form::Clones],
    [Form::Canvas, Form::Canvas],
    [Form::Canvas, Form::CanvasTeams],
    [Form::Moodle, Form::Moodle],
    [Form::MoodleTeams, Form::MoodleTeams],
    [Form::Brightspace, Form::Brightspace],
];

impl Form {
    fn has_teams(self) -> bool {
        matches!(self, Self::CanvasTeams | Self::MoodleTeams)
    }
}

#[derive(Clone)]
struct Student {
    first: &'static str,
    last: &'static str,
    id: usize,
    /// `AC`, `WA` or `MISSING`.
    verdict: &'static str,
    /// Only Canvas's file names and Moodle's worksheet record it.
    is_late: bool,
}

impl Student {
    fn name(&self) -> String {
        format!("{} {}", self.first, self.last)
    }

    fn login(&self) -> String {
        format!("{}{}", &self.first[..1], self.last.replace(' ', "")).to_lowercase()
    }

    /// Two students in a row are a team. Its id is a member's id from another team.
    fn team(&self) -> (String, usize) {
        let number = self.id / 2;
        (
            format!("Team {number}"),
            100 + (2 * number + 2) % NAMES.len(),
        )
    }

    /// The path of one of the student's files. `None` if the form has no room for the file.
    fn path(&self, form: Form, file: &str) -> Option<String> {
        let (name, id, login) = (self.name(), self.id, self.login());
        let (team, team_id) = self.team();
        Some(match form {
            Form::ByStudent => format!("{name}/{file}"),
            Form::ByProblem => format!("double/{login}/{file}"),
            Form::FilePerStudent if file.ends_with(".py") => format!("{login}.py"),
            Form::Clones => format!("week1-{login}/{file}"),
            Form::Canvas | Form::CanvasTeams if !file.contains('/') => {
                let owner = if form.has_teams() {
                    team
                } else {
                    format!("{}{}", self.last, self.first)
                };
                let late = if self.is_late { "_LATE" } else { "" };
                format!(
                    "{}{late}_{id}_9{id}_{file}",
                    owner.replace(' ', "").to_lowercase()
                )
            }
            Form::Moodle => format!("{name}_{id}_assignsubmission_file/{file}"),
            Form::MoodleTeams => format!("{team}_{team_id}_assignsubmission_file/{file}"),
            // Brightspace's own number for one student is the next student's id.
            Form::Brightspace => format!("{}-900 - {name} - Mar 14, 2025 1110 PM/{file}", id + 1),
            Form::FilePerStudent | Form::Canvas | Form::CanvasTeams => return None,
        })
    }

    /// The roster's header, and this student's row.
    fn roster_row(&self, form: Form) -> (&'static str, String) {
        let (
            Self {
                first, last, id, ..
            },
            login,
        ) = (self, self.login());
        let day = if self.is_late { 15 } else { 14 };
        match form {
            Form::Canvas | Form::CanvasTeams => (
                "Student,ID,SIS Login ID,Section",
                format!("\"{last}, {first}\",{id},{login},A"),
            ),
            Form::Moodle => (
                "Identifier,Full name,Grade,Last modified (submission)",
                format!("Participant {id},{first} {last},,{day} March 2025 09:00"),
            ),
            Form::MoodleTeams => (
                "Identifier,Full name,Group,Grade",
                format!("Participant {id},{first} {last},{},", self.team().0),
            ),
            Form::Brightspace => (
                "OrgDefinedId,Last Name,First Name",
                format!("#{id},{last},{first}"),
            ),
            Form::Clones => (
                "identifier,github_username",
                format!("{first} {last},{login}"),
            ),
            _ => (
                "Last name;First name;Username",
                format!("{last};{first};{login}"),
            ),
        }
    }
}

fn students(form: Form, random: &mut Random) -> Vec<Student> {
    let mut students: Vec<Student> = Vec::new();
    for (index, (first, last)) in NAMES.into_iter().enumerate() {
        let verdict = match students.last() {
            Some(teammate) if form.has_teams() && index % 2 == 1 => teammate.verdict,
            // A class in which too few hand in work does not show its form.
            _ if index < 4 => random.pick(&["AC", "WA"]),
            _ => random.pick(&["AC", "WA", "MISSING"]),
        };
        students.push(Student {
            first,
            last,
            id: 100 + index,
            verdict,
            is_late: false,
        });
    }
    students
}

/// Writes the submissions as a folder or an archive with this name, and returns its path.
fn write_download(
    workspace: &Workspace,
    name: &str,
    form: Form,
    students: &[Student],
    random: &mut Random,
) -> String {
    let mut files = std::collections::BTreeMap::new();
    for student in students {
        let is_second_member = form.has_teams() && student.id % 2 == 1;
        if student.verdict == "MISSING" || is_second_member {
            continue;
        }
        let source = if student.verdict == "AC" {
            DOUBLE_PY
        } else {
            "print(0)\n"
        };
        let program = random.pick(&FILE_NAMES);
        let program = if name == "twice" { "main.py" } else { program };
        for (file, text) in [(program, source), (random.pick(&LEFTOVERS), "x\n")] {
            files.extend(student.path(form, file).map(|path| (path, text)));
        }
    }
    if random.fraction() < 0.5 {
        let path = format!("{name}.zip");
        workspace.write(&path, zip_of(zip::CompressionMethod::Deflated, files));
        return path;
    }
    for (path, text) in files {
        workspace.write(format!("{name}/{path}"), text);
    }
    name.into()
}

fn write_roster(workspace: &Workspace, form: Form, students: &[Student], random: &mut Random) {
    let (header, _) = students[0].roster_row(form);
    let rows = Vec::from_iter(students.iter().map(|student| student.roster_row(form).1));
    let (start, end) = (random.pick(&["", "\u{feff}"]), random.pick(&["\n", "\r\n"]));
    workspace.write(
        "roster.csv",
        format!("{start}{header}{end}{}{end}", rows.join(end)),
    );
}

/// The result of the student in this row of the roster, where the header is row 0.
fn result_in_row<'d>(document: &'d Value, row: usize, problem: &str) -> Option<&'d Value> {
    let results = array(&document["results"]).iter();
    let mut results = results.filter(|result| result["problem"] == problem);
    results.find(|result| document["students"][string(&result["student"])]["gradebook_row"] == row)
}

#[test]
fn each_student_gets_the_true_grade_or_a_review_mark() {
    require!("python3");
    let mut marked = Vec::new();
    for seed in 0..CLASSES {
        let form = FORMS[seed as usize % FORMS.len()];
        let mut random = Random(seed + 1);
        let (workspace, students) = (Workspace::new(""), students(form, &mut random));
        let path = write_download(&workspace, "in", form, &students, &mut random);
        write_roster(&workspace, form, &students, &mut random);
        let document = workspace.json(&format!("run {path} --roster roster.csv"), 0);
        for (index, student) in students.iter().enumerate() {
            let context = format!("seed {seed}, {form:?}, {}", student.name());
            let result = result_in_row(&document, index + 1, "double");
            let result = result.unwrap_or_else(|| panic!("{context}: no result\n{document:#}"));
            if result.get("review").is_some() {
                marked.push(format!("{context}: {}", result["review"]));
            } else {
                assert_eq!(
                    result["verdict"], student.verdict,
                    "{context}\n{document:#}"
                );
            }
        }
    }
    // Marking everyone would pass the check above, and help no teacher.
    assert!(
        marked.len() * 20 < CLASSES as usize * NAMES.len(),
        "{marked:#?}"
    );
}

/// The students as one of two downloads has them. In an irregular class some are late.
fn students_of_download(form: Form, is_irregular: bool, random: &mut Random) -> Vec<Student> {
    let mut students = students(form, random);
    if is_irregular && matches!(form, Form::Canvas | Form::Moodle) {
        for student in &mut students {
            student.is_late = random.fraction() < 0.3;
        }
    }
    students
}

#[test]
fn each_result_from_several_downloads_is_true_or_marked() {
    require!("python3");
    for seed in 0..2 * 2 * PAIRS.len() {
        let (forms, is_irregular) = (PAIRS[seed % PAIRS.len()], seed >= 2 * PAIRS.len());
        let mut random = Random(seed as u64 + 1);
        let workspace = Workspace::new("");
        workspace
            .write("problems/twice/tests/1.in", "21\n")
            .write("problems/twice/tests/1.out", "42\n");
        if is_irregular {
            let policy = "[classroom]\ndeadline = 2025-03-14\nlate_penalty = 10";
            workspace.write("grader.toml", policy);
        }
        let truth = forms.map(|form| students_of_download(form, is_irregular, &mut random));
        let mut senders = truth.clone();
        if forms[0] == Form::Moodle {
            senders[0].iter_mut().for_each(|student| student.id += 50);
        }
        if is_irregular && matches!(forms[1], Form::ByStudent | Form::Clones) {
            (senders[1][0].first, senders[1][0].last) = ("Xyz", "Nickname");
        }
        let first = write_download(&workspace, "double", forms[0], &senders[0], &mut random);
        let second = write_download(&workspace, "twice", forms[1], &senders[1], &mut random);
        write_roster(&workspace, forms[1], &truth[1], &mut random);
        let document = workspace.json(&format!("run {first} {second} --roster roster.csv"), 0);

        for ((problem, form), students) in ["double", "twice"].into_iter().zip(forms).zip(&truth) {
            for (index, student) in students.iter().enumerate() {
                let context = format!("seed {seed}, {forms:?}, {problem}, {}", student.name());
                let result = result_in_row(&document, index + 1, problem);
                let result = result.unwrap_or_else(|| panic!("{context}: no result"));
                if let Some(review) = result.get("review") {
                    let has_cause = is_irregular || form == Form::CanvasTeams;
                    assert!(has_cause, "{context}: a clean class has {review}");
                    continue;
                }
                let score = match (student.verdict, student.is_late) {
                    ("AC", false) => 100.0,
                    ("AC", true) => 90.0,
                    _ => 0.0,
                };
                assert_eq!(result["verdict"], student.verdict, "{context}");
                assert_eq!(result["score"], score, "{context}");
            }
        }
    }
}
