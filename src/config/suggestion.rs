//! Suggests what the user meant by a misspelt or misplaced key or value.

use super::settings::Settings;
use crate::text::shorten;

/// Names are truncated to this many characters, which bounds the cost of comparing them.
const MAX_NAME_CHARS: usize = 60;

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" so that it leads with a remedy.
/// serde gives these errors only as text. Other messages are returned unchanged.
pub fn with_suggestion(message: &str, path: &[String]) -> String {
    let (noun, details) = match message.strip_prefix("unknown field `") {
        Some(details) => ("key", Some(details)),
        None => ("value", message.strip_prefix("unknown variant `")),
    };
    let Some((given, choices)) = details.and_then(|text| text.rsplit_once("`, expected")) else {
        return message.into();
    };
    let given = shorten(given, MAX_NAME_CHARS);
    let choices: Vec<&str> = choices.split('`').skip(1).step_by(2).collect();
    let closest = closest_match(&given, choices.iter().copied()).unwrap_or_default();
    let is_misplaced = noun == "key" && is_problem_setting(&given);
    let advice = match path.len() {
        1 if is_misplaced => "put it under [defaults]",
        1 if given == "defaults" => "a problem's settings stand at the top, under no heading",
        2.. if is_misplaced => "move it above this table's heading",
        _ => &format!("did you mean `{closest}`?"),
    };
    let choices = choices.join(", ");
    format!("unknown {noun} `{given}`; {advice} (valid here: {choices})")
}

fn is_problem_setting(key: &str) -> bool {
    let schema = schemars::schema_for!(Settings);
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
