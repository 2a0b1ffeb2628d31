//! Enforces a run's wall time limit, without counting the time that the program lost to a busy
//! machine or a suspended grader.

use std::time::{Duration, Instant};

/// Time spent waiting for a core extends the wall limit to at most this many times its length.
pub const MAX_WALL_FACTOR: u32 = 20;

pub struct WallClock {
    limit: Duration,
    started: Instant,
    /// Time that the program waited for a core. It is measured only once the limit is reached.
    waited: Duration,
    /// Time that the program lost because of the grader.
    excluded: Duration,
}

impl WallClock {
    pub fn start(limit: Duration) -> Self {
        Self {
            limit,
            started: Instant::now(),
            waited: Duration::ZERO,
            excluded: Duration::ZERO,
        }
    }

    pub fn exclude(&mut self, time: Duration) {
        self.excluded += time;
    }

    /// Whether the limit has passed. `time_waiting` is slow, so it is called only when it matters.
    pub fn has_expired(&mut self, now: Instant, time_waiting: impl FnOnce() -> Duration) -> bool {
        let elapsed = (now - self.started).saturating_sub(self.excluded);
        if elapsed > self.limit + self.waited {
            self.waited = self.waited.max(time_waiting());
        }
        elapsed > (self.limit + self.waited).min(self.limit * MAX_WALL_FACTOR)
    }

    /// Whether the program waited for a core for more than 5% of the limit.
    pub fn waited_noticeably(&self) -> bool {
        self.waited > self.limit / 20
    }

    /// Whether the program waited for a core for longer than the limit can be extended.
    pub fn was_starved(&self) -> bool {
        self.waited > self.limit * (MAX_WALL_FACTOR - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_a_core_extends_the_limit_until_the_program_is_starved() {
        let seconds = Duration::from_secs;
        let mut clock = WallClock::start(seconds(4));
        let started = clock.started;
        let mut has_expired = |now, waited| {
            let has_expired = clock.has_expired(started + seconds(now), || seconds(waited));
            (has_expired, clock.was_starved())
        };
        assert_eq!(has_expired(5, 0), (true, false));
        assert_eq!(has_expired(9, 6), (false, false));
        // A child's waiting stays credited after the kernel has forgotten the child.
        assert_eq!(has_expired(11, 0), (true, false));
        assert_eq!(has_expired(10, 0), (false, false));
        assert_eq!(has_expired(81, 80), (true, true));
    }
}
