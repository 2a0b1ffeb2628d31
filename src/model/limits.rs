//! The time, memory and output that one run of a program may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of all threads and children together.
    pub time: Duration,
    /// Resident bytes, the stack and children included.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

impl Limits {
    /// The wall-clock time after which a program that sleeps or waits is stopped.
    pub fn wall_time(&self) -> Duration {
        self.time * 3 + Duration::from_secs(1)
    }
}

/// A time as the results give it: in milliseconds, to three decimals.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 256 * MIB,
            output: 64 * MIB,
        }
    }
}
