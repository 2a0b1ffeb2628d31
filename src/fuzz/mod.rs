//! The fuzz targets, which `fuzz/run` drives. Each takes any bytes, and panics if the grader breaks
//! a rule on them. `cargo test` compiles them too, and runs each on its seeds.

mod class;
mod compare;
mod dates;
mod file_tree;
mod package;
mod syntax;

use crate::language::Languages;

pub type Target = Box<dyn Fn(&[u8]) + Send + Sync>;

/// The target whose seeds are in `fuzz/seeds/NAME`.
pub fn target(name: &str) -> Target {
    let languages = Languages::builtin().unwrap();
    match name {
        "compare" => Box::new(compare::compare),
        "dates" => Box::new(dates::dates),
        "names" => Box::new(move |input| class::names(input, &languages)),
        "package" => Box::new(move |input| package::package(input, &languages)),
        "roster" => Box::new(class::roster),
        "syntax" => Box::new(move |input| syntax::syntax(input, &languages)),
        _ => panic!("there is no fuzz target {name:?}"),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn each_target_holds_on_its_seeds() {
        for folder in fs::read_dir("fuzz/seeds").unwrap().map(Result::unwrap) {
            let target = super::target(folder.file_name().to_str().unwrap());
            for seed in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
                println!("{}", seed.path().display());
                target(&fs::read(seed.path()).unwrap());
            }
        }
    }
}
