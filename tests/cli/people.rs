//! Tests who gets which grade: teams, aliases, rosters, times and merged results.
