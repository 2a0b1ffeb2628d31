//! Suggests what the user meant by a misspelt or misplaced key or value.

use schemars::JsonSchema;

use super::classroom::Classroom;
use super::settings::Settings;
use crate::text::{is_one_of, shorten};

/// Names are truncated to this many characters, which bounds the cost of comparing them.
const MAX_NAME_CHARS: usize = 60;
/// A name is close to another if either measure of their similarity, from 0 to 1, reaches its
/// threshold. Jaro-Winkler favours names that start alike, such as `timeout` and `time_limit`.
const MIN_EDIT_SIMILARITY: f64 = 0.65;
const MIN_JARO_WINKLER: f64 = 0.83;
/// A shorter name is part of too many others to suggest any of them.
const MIN_SUBSTRING_BYTES: usize = 3;

/// The tables whose keys the user names, so that a misplaced setting is no unknown key there.
const OPEN_TABLES: &str = "rubric groups tests checks languages frameworks";

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" so that it leads with a remedy.
/// serde gives these errors only as text. Other messages get at most a remedy added.
pub fn with_suggestion(message: &str, path: &[String]) -> String {
    let (noun, details) = match message.strip_prefix("unknown field `") {
        Some(details) => ("key", Some(details)),
        None => ("value", message.strip_prefix("unknown variant `")),
    };
    let Some((given, choices)) = details.and_then(|text| text.rsplit_once("`, expected")) else {
        return match path {
            [.., table, key] if is_one_of(table, OPEN_TABLES) && is_key_of::<Settings>(key) => {
                format!(
                    "{message}; if you mean the setting `{key}`, move it above this table's heading"
                )
            }
            _ => message.into(),
        };
    };
    let given = shorten(given, MAX_NAME_CHARS);
    let choices: Vec<&str> = choices.split('`').skip(1).step_by(2).collect();
    let close_choices = choices.iter().filter(|choice| is_close(&given, choice));
    let closest = closest_match(&given, close_choices.copied());
    let is_misplaced = noun == "key" && is_key_of::<Settings>(&given);
    let advice = match (path.len(), closest) {
        (1, _) if is_misplaced => "; put it under [defaults]",
        (1, _) if given == "defaults" => {
            "; a problem's settings stand at the top, under no heading"
        }
        (2.., _) if is_misplaced => "; move it above this table's heading",
        _ if noun == "key" && is_key_of::<Classroom>(&given) => {
            "; move it under [classroom] in grader.toml"
        }
        (_, Some(closest)) => &format!("; did you mean `{closest}`?"),
        (_, None) => "",
    };
    let choices = choices.join(", ");
    format!("unknown {noun} `{given}`{advice} (valid here: {choices})")
}

/// Whether `given` could be a misspelt, shortened or lengthened `choice`.
fn is_close(given: &str, choice: &str) -> bool {
    let (given, choice) = (given.to_lowercase(), choice.to_lowercase());
    let contains =
        |whole: &str, part: &str| part.len() >= MIN_SUBSTRING_BYTES && whole.contains(part);
    contains(&choice, &given)
        || contains(&given, &choice)
        || strsim::normalized_damerau_levenshtein(&given, &choice) >= MIN_EDIT_SIMILARITY
        || strsim::jaro_winkler(&given, &choice) >= MIN_JARO_WINKLER
}

fn is_key_of<T: JsonSchema>(key: &str) -> bool {
    let schema = schemars::schema_for!(T);
    schema.pointer(&format!("/properties/{key}")).is_some()
}

/// Returns the choice that is most similar to the misspelt name `given`.
pub fn closest_match<'a>(
    given: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let given = shorten(given, MAX_NAME_CHARS).to_lowercase();
    let similarity = |choice: &str| {
        let choice = shorten(choice, MAX_NAME_CHARS).to_lowercase();
        let is_substring = given.len() > 2 && (choice.contains(&given) || given.contains(&choice));
        strsim::jaro_winkler(&given, &choice)
            + strsim::normalized_damerau_levenshtein(&given, &choice)
            + if is_substring { 0.5 } else { 0.0 }
    };
    let choices = choices.into_iter();
    choices.max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message_for(key: &str) -> String {
        let choices = "`time_limit`, `memory_limit`, `compare`, `points`";
        with_suggestion(
            &format!("unknown field `{key}`, expected one of {choices}"),
            &[],
        )
    }

    #[test]
    fn a_close_key_is_suggested() {
        for key in [
            "time_limt",
            "TimeLimit",
            "time-limit",
            "timeout",
            "time",
            "time_limit_ms",
        ] {
            assert!(
                message_for(key).contains("did you mean `time_limit`?"),
                "{key}"
            );
        }
    }

    #[test]
    fn an_unrelated_key_gets_only_the_valid_ones() {
        for key in ["author", "colour", "difficulty", "comment", "x"] {
            let valid = "time_limit, memory_limit, compare, points";
            assert_eq!(
                message_for(key),
                format!("unknown key `{key}` (valid here: {valid})")
            );
        }
    }
}
