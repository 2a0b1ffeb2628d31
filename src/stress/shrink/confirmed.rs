//! Remembers which numbers have proved to be counts, and keeps them right from then on.
//!
//! A lax validator accepts an input whose count is wrong, but such an input would mislead its
//! reader. So a confirmed count changes only together with the items that it counts.

use std::collections::HashMap;

use super::dimension::{Dimension, Region, RegionShape};
use super::infer;
use super::input::{Input, Position};

/// Minimum number of items that confirms a count. A number may match a shorter list by chance.
const MIN_CONFIRMING_LENGTH: usize = 8;

/// The position of each confirmed count, and the shape of the region that it counts.
#[derive(Default)]
pub struct ConfirmedCounts(HashMap<Position, RegionShape>);

impl ConfirmedCounts {
    /// Records that a deletion along `dimension` of `input` was interesting.
    pub fn record(&mut self, input: &Input, dimension: &Dimension) {
        // Any number is the length of some range of rows, so rows confirm a count only if they end
        // where the file does.
        let is_exact =
            |region: &&Region| !region.is_rows() || region.lines.end == input.lines.len();
        if let Some(count) = dimension.count
            && let Some(region) = dimension.regions.iter().rfind(is_exact)
            && dimension.length >= MIN_CONFIRMING_LENGTH
        {
            self.0.insert(count, region.shape());
        }
    }

    /// Whether some confirmed count is the length of a string.
    pub fn has_string(&self) -> bool {
        self.0.values().any(|shape| shape.is_string)
    }

    /// Returns the count of `dimension` if it is confirmed for one of the dimension's regions.
    pub fn count_of(&self, dimension: &Dimension) -> Option<Position> {
        let count = dimension.count?;
        let shape = *self.0.get(&count)?;
        let has_shape = |region: &Region| region.shape() == shape;
        dimension.regions.iter().any(has_shape).then_some(count)
    }

    /// Infers the dimensions of `input`, without those that would make a confirmed count wrong.
    pub fn consistent_dimensions(&self, input: &Input) -> Vec<Dimension> {
        let mut dimensions = infer::dimensions(input);
        for confirmed in dimensions.clone() {
            if let Some(count) = self.count_of(&confirmed) {
                dimensions.retain(|other| !self.conflicts(other, count, &confirmed.regions));
            }
        }
        dimensions
    }

    /// Whether `dimension` contradicts the confirmed `count` of the regions `counted`.
    fn conflicts(&self, dimension: &Dimension, count: Position, counted: &[Region]) -> bool {
        match (dimension.count, &dimension.regions[..]) {
            // It would delete the count itself, or counted items without updating the count.
            (None, [region]) => {
                let shape = region.shape();
                let has_same_items =
                    |other: &Region| other.shape() == shape && other.overlaps(region);
                let holds_count = !shape.is_string && region.lines.contains(&count.line);
                holds_count || counted.iter().any(has_same_items)
            }
            (None, _) => false,
            // It takes an item of the counted list for a count.
            (Some(other), _) if other != count => {
                let is_list =
                    |region: &&Region| !region.is_rows() && region.shape() == self.0[&count];
                let mut lists = counted.iter().filter(is_list);
                other.line != count.line && lists.any(|list| list.lines.contains(&other.line))
            }
            // It takes the confirmed count to count something else.
            (Some(_), regions) => !regions.is_empty() && self.count_of(dimension).is_none(),
        }
    }
}
