//! Why a file or a program cannot be used, and whose fault that is.

/// Who is to blame. Where there are several faults, the greatest decides the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The person whose files they are.
    #[default]
    Submitter,
    /// Whoever made the archive in which an entry is damaged. That may be a student or a platform.
    ArchiveCreator,
    /// The grader, its settings, the machine or the teacher's download. The verdict is `JE`.
    Grader,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: String,
    pub fault: Fault,
}

impl Refusal {
    pub fn new(fault: Fault, reason: impl ToString) -> Self {
        let reason = reason.to_string();
        Self { reason, fault }
    }

    /// A refusal that is the submitter's fault.
    pub fn invalid(reason: impl ToString) -> Self {
        Self::new(Fault::Submitter, reason)
    }

    /// A refusal that is the grader's fault.
    pub fn internal(reason: impl ToString) -> Self {
        Self::new(Fault::Grader, reason)
    }
}
