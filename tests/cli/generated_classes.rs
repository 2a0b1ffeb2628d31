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

struct Student {
    first: &'static str,
    last: &'static str,
    id: usize,
    /// `AC`, `WA` or `MISSING`.
    verdict: &'static str,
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
            Form::Canvas if !file.contains('/') => {
                let joined = format!("{}{}", self.last, self.first).replace(' ', "");
                format!("{}_{id}_9{id}_{file}", joined.to_lowercase())
            }
            Form::Moodle => format!("{name}_{id}_assignsubmission_file/{file}"),
            Form::MoodleTeams => format!("{team}_{team_id}_assignsubmission_file/{file}"),
            // Brightspace's own number for one student is the next student's id.
            Form::Brightspace => format!("{}-900 - {name} - Mar 14, 2025 1110 PM/{file}", id + 1),
            Form::FilePerStudent | Form::Canvas => return None,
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
        match form {
            Form::Canvas => (
                "Student,ID,SIS Login ID,Section",
                format!("\"{last}, {first}\",{id},{login},A"),
            ),
            Form::Moodle => (
                "Identifier,Full name,Grade",
                format!("Participant {id},{first} {last},"),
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
            Some(teammate) if form == Form::MoodleTeams && index % 2 == 1 => teammate.verdict,
            // A class in which too few hand in work does not show its form.
            _ if index < 4 => random.pick(&["AC", "WA"]),
            _ => random.pick(&["AC", "WA", "MISSING"]),
        };
        students.push(Student {
            first,
            last,
            id: 100 + index,
            verdict,
        });
    }
    students
}

/// Writes the submissions and the roster, and returns the path of the submissions.
fn write_class(
    workspace: &Workspace,
    form: Form,
    students: &[Student],
    random: &mut Random,
) -> &'static str {
    let mut files = std::collections::BTreeMap::new();
    for student in students {
        let is_second_member = form == Form::MoodleTeams && student.id % 2 == 1;
        if student.verdict == "MISSING" || is_second_member {
            continue;
        }
        let source = if student.verdict == "AC" {
            DOUBLE_PY
        } else {
            "print(0)\n"
        };
        for (name, text) in [
            (random.pick(&FILE_NAMES), source),
            (random.pick(&LEFTOVERS), "x\n"),
        ] {
            files.extend(student.path(form, name).map(|path| (path, text)));
        }
    }
    let (header, _) = students[0].roster_row(form);
    let rows = Vec::from_iter(students.iter().map(|student| student.roster_row(form).1));
    let (start, end) = (random.pick(&["", "\u{feff}"]), random.pick(&["\n", "\r\n"]));
    workspace.write(
        "roster.csv",
        format!("{start}{header}{end}{}{end}", rows.join(end)),
    );
    if random.fraction() < 0.5 {
        workspace.write("in.zip", zip_of(zip::CompressionMethod::Deflated, files));
        return "in.zip";
    }
    for (path, text) in files {
        workspace.write(format!("in/{path}"), text);
    }
    "in"
}

/// The result of the student in this row of the roster, where the header is row 0.
fn result_in_row(document: &Value, row: usize) -> Option<&Value> {
    let mut results = array(&document["results"]).iter();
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
        let path = write_class(&workspace, form, &students, &mut random);
        let document = workspace.json(&format!("run {path} --roster roster.csv"), 0);
        for (index, student) in students.iter().enumerate() {
            let context = format!("seed {seed}, {form:?}, {}", student.name());
            let result = result_in_row(&document, index + 1);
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
