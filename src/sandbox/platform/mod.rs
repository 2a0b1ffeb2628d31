//! Selects the [`Backend`] for the target operating system. No other file chooses between systems.
//!
//! To add a backend, implement the traits in a new folder here and export its type as `Native`.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::Linux as Native;

use super::backend::Backend;

pub type NativeIsolation = <Native as Backend>::Isolation;
pub type NativeMonitor = <Native as Backend>::Monitor;
