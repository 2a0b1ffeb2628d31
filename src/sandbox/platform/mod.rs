//! Selects the [`Backend`] for the target operating system. The feature `portable` selects the one
//! for other Unix systems on Linux too, so that it can be tested there.
//!
//! To add a backend, implement the traits in a new folder here and export its type as `Native`.

#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod linux;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
mod portable;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
pub use linux::Linux as Native;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
pub use portable::Portable as Native;

use super::backend::Backend;

pub type NativeIsolation = <Native as Backend>::Isolation;
pub type NativeMonitor = <Native as Backend>::Monitor;
