//! The credit that a checker gives for a test, and what each package format makes of it.

use serde::{Deserialize, Serialize};

use crate::results::Verdict::{self, Ac, Partial, Wa};

/// What a checker or the comparison gave for one test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Credit {
    /// A share of the test's points, from 0 to 1.
    Share(f64),
    /// A number of points, from testlib's `points` or Kattis's `score.txt`.
    Points(f64),
}

/// What `Credit::Points` means for a group's own tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum CheckerPoints {
    /// The test earns the checker's points, up to its maximum. Fewer are `PARTIAL`, and 0 is `WA`.
    #[default]
    ClampToMax,
    /// They are a percentage of the test's maximum (an option of Polygon).
    Percent,
    /// Fewer than the test's maximum are `PARTIAL`, and more are a judge error (Kattis 2025).
    ErrorAboveMax,
    /// The test is accepted and earns the checker's points, however many (legacy Kattis).
    AsGiven,
    /// Like `AsGiven`, but accepting without points is a judge error (unbounded, in Kattis 2025).
    Required,
    /// The test is accepted and scores its maximum.
    Ignored,
    /// Any score from the checker is a judge error (a pass-fail group in Kattis 2025).
    Forbidden,
}

impl CheckerPoints {
    /// Whether a test can score any number of points.
    pub fn is_unbounded(self) -> bool {
        matches!(self, Self::AsGiven | Self::Required)
    }

    /// The verdict and score of a test that was not rejected and whose maximum is `max` points.
    /// An error says what the checker did wrong, and continues the words "the checker".
    pub fn score(self, credit: Credit, max: f64) -> Result<(Verdict, f64), String> {
        use CheckerPoints::*;
        use Credit::*;
        let (Share(number) | Points(number)) = credit;
        // Checkers print a few decimals, so 33.3333 is all that a test worth 100/3 can get.
        let is_max = |points: f64| (points - max).abs() <= 1e-4 * max.min(1.0);
        match (credit, self) {
            (_, Ignored) => Ok((Ac, max)),
            _ if !number.is_finite() || (number < 0.0 && self != AsGiven) => {
                Err(format!("gave {number} points"))
            }
            (Share(_), Required) => {
                Err("wrote no score.txt, which an unbounded group requires".into())
            }
            (_, Forbidden) if credit != Share(1.0) => {
                Err("gave a score in a pass-fail group".into())
            }
            (Share(1.0..), _) => Ok((Ac, max)),
            (Share(share), _) => Ok((Partial, max * share)),
            (Points(points), AsGiven | Required) => Ok((Ac, points)),
            (Points(0.0), Percent) => Ok((Wa, 0.0)),
            (Points(percent), Percent) => self.score(Share(percent / 100.0), max),
            (Points(points), _) if is_max(points) => Ok((Ac, max)),
            (Points(points), ErrorAboveMax) if points > max => {
                Err(format!("gave {points} of {max} points"))
            }
            (Points(points), _) if points > max => Ok((Ac, max)),
            (Points(0.0), ClampToMax) => Ok((Wa, 0.0)),
            (Points(points), _) => Ok((Partial, points)),
        }
    }
}
