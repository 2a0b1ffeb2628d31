//! The ways in which unpacking can fail, by who is at fault.

use std::{fmt, io};

use crate::text::{one_line, shorten};

/// Maximum characters of a library's message that are quoted in an error.
const MAX_CAUSE_LENGTH: usize = 120;

pub type Result<T> = std::result::Result<T, UnpackError>;

/// The message does not name the archive, since only the caller knows what the user calls it.
#[derive(Debug)]
pub enum UnpackError {
    /// The archive is truncated, encrypted or not an archive at all. The text gives the cause.
    Damaged(String),
    /// The archive exceeds a limit, which the text names.
    TooLarge(String),
    /// The machine failed, as with a full disk. The archive itself may be intact.
    Host(io::Error),
}

impl UnpackError {
    /// Classifies an error from reading an archive. Only the operating system reports faults of the
    /// machine, but its `EINVAL` comes from seeking to a false offset in the archive.
    pub(super) fn from_read_error(error: io::Error) -> Self {
        match error.downcast() {
            Ok(wrapped) => wrapped,
            Err(error) => match error.raw_os_error() {
                Some(code) if code != libc::EINVAL => Self::Host(error),
                _ => Self::Damaged(shorten(&one_line(&error.to_string()), MAX_CAUSE_LENGTH)),
            },
        }
    }
}

impl fmt::Display for UnpackError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the archive ")?;
        match self {
            Self::Damaged(why) => write!(f, "is damaged or unreadable ({why}); get a fresh copy"),
            Self::TooLarge(limit) => write!(f, "is too large: it is past the limit of {limit}"),
            Self::Host(error) => write!(f, "could not be unpacked on this machine: {error}"),
        }
    }
}

impl std::error::Error for UnpackError {}
