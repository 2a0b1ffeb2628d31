//! Recognises a Windows path on the command line, which means nothing under WSL.

use std::path::Path;

/// What to write in place of `word`, if it starts with a drive letter and names no file.
pub fn advice(word: &str) -> Option<String> {
    let (drive, rest) = word.split_once(':')?;
    let is_drive = matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    if !is_drive || Path::new(word).exists() {
        return None;
    }
    // The shell removes the backslashes of a path that has no quotes.
    let rest = match rest.strip_prefix(['\\', '/']) {
        Some(rest) => rest.replace('\\', "/"),
        None => "FOLDER/FILE".into(),
    };
    let drive = drive.to_lowercase();
    Some(format!(
        "{word} looks like a Windows path; in WSL, write it as /mnt/{drive}/{rest}"
    ))
}

/// The advice for an argument of this process that `error` quotes.
pub fn advice_for_error(error: &str) -> Option<String> {
    std::env::args_os().find_map(|word| {
        let value = word.to_str()?.rsplit('=').next()?;
        advice(value).filter(|_| error.contains(value))
    })
}
