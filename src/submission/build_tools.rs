//! What the common build tools read and write, known by the names of the files.

use std::path::Path;

use super::file_name::{has_extension, name_of};
use crate::model::Data;
use crate::text::is_one_of;

/// Each tool with the build files that it reads. A command such as `cmake . && make` calls two, and
/// the earlier one here decides.
const BUILD_FILES: [(&str, &str); 10] = [
    ("cmake", "CMakeLists.txt"),
    ("meson", "meson.build"),
    ("make", MAKEFILES),
    ("cargo", "Cargo.toml"),
    ("go", "go.mod"),
    ("mvn", "pom.xml"),
    ("gradle", "build.gradle build.gradle.kts"),
    ("ant", "build.xml"),
    ("npm", "package.json"),
    ("dune", "dune-project"),
];
const MAKEFILES: &str = "Makefile GNUmakefile";
/// The programs that a student's build file may expect on any machine that is set up for a course.
const USUAL_PROGRAMS: &str = "ar as bison c++ cargo cc clang clang++ cmake flex g++ gcc gfortran \
    ghc go jar java javac kotlinc ld lex make nasm ninja node ocaml pkg-config python rustc \
    yacc";
/// The first bytes of programs and libraries for Linux, macOS and Windows.
const BINARY_SIGNATURES: [&[u8]; 6] = [
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90\0",
    b"MZx\0",
    b"!<arch>\n",
];

pub fn is_build_file(name: &str) -> bool {
    BUILD_FILES.iter().any(|(_, files)| is_one_of(name, files))
}

pub fn is_makefile(name: &str) -> bool {
    is_one_of(name, MAKEFILES)
}

/// Whether the file tells a build tool what to do, if only by being included.
pub fn is_build_script(path: &Path) -> bool {
    let name = name_of(path);
    is_build_file(&name) || has_extension(&name, "mk cmake sh")
}

/// Whether `name` is the build file that a command with these `programs` reads.
pub fn is_read_by(name: &str, programs: &[String]) -> bool {
    let mut tools = BUILD_FILES.iter();
    let tool = tools.find(|(tool, _)| programs.iter().any(|program| program == tool));
    tool.is_some_and(|(_, files)| is_one_of(name, files))
}

pub fn is_usual_program(name: &str) -> bool {
    // A version may follow, as in `gcc-9` and `python3.12`.
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    USUAL_PROGRAMS
        .split_whitespace()
        .any(|own| own == unversioned)
}

/// Whether a build on the student's own machine made the file, which a tool would take for current.
pub fn is_stale(name: &str, data: &Data) -> bool {
    let head = data.head(256).unwrap_or_default();
    let has = |text: &str| memchr::memmem::find(&head, text.as_bytes()).is_some();
    BINARY_SIGNATURES.iter().any(|own| head.starts_with(own))
        || is_one_of(name, "CMakeCache.txt cmake_install.cmake")
        || has("CMAKE generated file")
        || (has_extension(name, "d dep") && has(".o"))
}
