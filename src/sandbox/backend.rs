//! The traits through which the sandbox reaches what is particular to one operating system.
//!
//! | trait         | lives in     | job                                                     |
//! |---------------|--------------|---------------------------------------------------------|
//! | [`Backend`]   | both         | names the other types, and gives facts about the system |
//! | [`Isolation`] | both         | one way to confine programs; unused by `--no-sandbox`   |
//! | [`Spawner`]   | the launcher | starts and kills programs                               |
//! | [`Monitor`]   | the grader   | observes one run while it lasts                         |

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rustix::net::{RecvFlags, SendFlags};
use rustix::process::Pid;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::job::{Access, Job};
use super::run_queue::Place;
use super::spawn::{SpawnRequest, Spawned};
use super::view::View;

/// An operating system. A function that returns an `Option` may always return `None`.
pub trait Backend {
    type Isolation: Isolation;
    type Monitor: Monitor;

    /// Bytes in one unit of `ru_maxrss`.
    const MAX_RSS_UNIT: u64;
    /// Flags for `sendmsg` that suppress `SIGPIPE`.
    const SEND_FLAGS: SendFlags;
    /// Flags for `recvmsg` that mark the received descriptors close-on-exec, if there are any.
    const RECEIVE_FLAGS: RecvFlags;

    /// A path to the running binary, if possible one that survives an upgrade of the binary.
    fn own_executable() -> io::Result<PathBuf>;

    /// The bytes that programs can use before the machine, or this container, runs out of memory.
    fn available_memory() -> Option<u64>;

    /// How many more threads and processes can be started.
    fn available_tasks() -> Option<u64>;

    /// A count that grows whenever the kernel kills a process for lack of memory.
    fn out_of_memory_kills() -> Option<u64>;

    /// Reserves disk space for a file, without writing to it.
    fn allocate(file: &File, bytes: u64) -> Option<io::Result<()>>;

    fn processor_name() -> Option<String>;

    fn is_mounted_noexec(folder: &Path) -> io::Result<bool>;

    /// Enlarges a pipe's buffer, and returns its new capacity in bytes.
    fn enlarge_pipe(pipe: &PipeReader) -> Option<usize>;

    /// Kills what is left of a run whose launcher has died but has not been reaped yet.
    fn kill_orphans(session: Session);
}

/// One way to confine programs. The grader selects it and sends it to each launcher.
///
/// Its `Debug` form goes into cache keys, so that results under different rules are kept apart.
pub trait Isolation: Copy + Debug + Serialize + DeserializeOwned {
    /// What a runner keeps from one call of [`Self::rules`] to the next.
    type RuleCache: Default + Send;
    type Spawner: Spawner;

    /// Calls `attempt` with each candidate, strongest first, and returns the first success. The
    /// error tells the user why each candidate failed and what to do.
    fn select<T>(attempt: impl Fn(Self) -> Result<T>) -> Result<T>;

    /// The name that the results record.
    fn name(self) -> &'static str;

    /// Whether programs are unable to change the permissions of the working folder itself.
    fn protects_folder_mode(self) -> bool;

    /// A fork server whose children can enter this isolation, if there is one.
    fn fork_server_files(self) -> Option<ServerFiles>;

    /// Copies a program's input into a seekable file that the program cannot alter.
    fn read_only_copy(self, input: &mut dyn Read) -> io::Result<File>;

    /// Prepares, in the grader, the rules for one run: it may write to `folder`, and read `access`
    /// and the system's files except for the `hidden` paths.
    fn rules<'a>(
        self,
        cache: &'a mut Self::RuleCache,
        access: &Arc<Access>,
        folder: &Path,
        hidden: &[PathBuf],
    ) -> Result<AccessRules<'a>>;

    /// Sets up the launcher, once. It must fail if any step of a later spawn would be refused.
    fn set_up_launcher(self, folder: &Path) -> Result<LauncherState<Self::Spawner>>;
}

/// Starts and kills programs. It runs in the launcher, which has only one thread.
pub trait Spawner {
    /// Starts a program as the leader of a new process group. `descriptors` are its three standard
    /// streams, followed by [`AccessRules::descriptor`] if there is one. With a `place`, the program
    /// does not start before its turn.
    fn spawn(
        &self,
        request: &SpawnRequest,
        descriptors: &[OwnedFd],
        place: Option<&Place>,
    ) -> Result<Spawned>;

    /// Kills the process group of `leader`, which has not been reaped yet.
    fn kill_group(&self, leader: Pid);
}

/// Observes one run, so that it can be stopped as soon as it exceeds a limit. If every sample is
/// empty, the limits on CPU time and memory are still checked when the run ends.
pub trait Monitor {
    /// `input` is the grader's copy of the standard input, which does not count as disk use.
    fn new(session: Session, job: &Job<'_>, input: Option<File>) -> Self;

    fn sample(&mut self) -> UsageSample;

    /// Whether none of the run's tasks is running at this moment.
    fn is_asleep(&mut self) -> bool;

    /// Brings the last sample up to date once the run is over.
    fn finish(&mut self) -> UsageSample;

    /// How long the run has been runnable but not running, its finished tasks included.
    fn time_waiting_for_cpu(&self) -> Duration;

    /// Answers one request. It is called only when [`LauncherState::listener`] is readable.
    fn answer(&mut self, listener: &OwnedFd, folder: &Path) -> io::Result<()>;
}

/// The name and the text of each Python source of a fork server. The first one is run.
pub type ServerFiles = &'static [(&'static str, &'static str)];

/// The file access rules of one run, in whichever form the [`Spawner`] needs them.
#[derive(Default)]
pub struct AccessRules<'a> {
    pub view: Option<View>,
    pub descriptor: Option<BorrowedFd<'a>>,
}

/// A launcher that has been set up.
pub struct LauncherState<S> {
    pub spawner: S,
    /// The id, as the grader sees it, of the process that will be the parent of the programs.
    pub spawner_pid: i32,
    /// A descriptor on which the kernel asks the grader to decide some of a program's system
    /// calls. If there is one, [`Monitor::answer`] must enforce the limit on tasks.
    pub listener: Option<OwnedFd>,
}

/// The session that a launcher leads. Confined programs cannot leave it, so all of its processes
/// except the launcher's own and its fork server belong to the run.
#[derive(Clone, Copy, Default)]
pub struct Session {
    pub id: i32,
    pub spawner_pid: i32,
    /// The launcher's fork server, which is then the parent of the programs.
    pub server_pid: Option<i32>,
    pub has_listener: bool,
}

/// What a run has used so far, and how it behaves.
#[derive(Clone, Copy, Default)]
pub struct UsageSample {
    pub cpu: Duration,
    /// Peak resident bytes of all its processes together.
    pub memory: u64,
    /// Threads and processes that are alive.
    pub tasks: usize,
    /// It has more than `MAX_PROCESSES` tasks, and there was no listener to refuse them.
    pub exceeds_task_limit: bool,
    /// Bytes on disk in files that it holds and that have no name.
    pub unlinked_bytes: u64,
    /// All its tasks have been asleep for several samples in a row.
    pub is_idle: bool,
    /// The most tasks that it may have tried to have at once.
    pub tasks_wanted: usize,
    /// It may have written a file that is no longer in its folder.
    pub has_removed_files: bool,
    /// It has asked on the listener to start a process.
    pub has_forked: bool,
    /// The kernel reaps its children and they cannot be traced, so only samples see their CPU time.
    pub has_unrecorded_children: bool,
}
