//! Tests of Node's test runner.

use super::{by_test, course, grade, message, names};
use crate::support::*;

#[test]
fn node_tests_run_apart_and_an_exit_is_no_pass() {
    require!("node");
    let problem = "
--- reference/stats.js
exports.half = n => Math.trunc(n / 2);
--- unit_tests/stats.test.js
const { describe, it, test } = require('node:test');
const assert = require('node:assert');
const { half } = require('../stats');
test('zero (0)', () => assert.equal(half(0), 0));
describe('half', () => {
  it('of ten', () => assert.equal(half(10), 5));
  it.skip('later', () => {});
});
test('steps', async t => { await t.test('odd', () => assert.equal(half(-3), -1)); });";
    let submissions = "
--- exits/stats.js
exports.half = n => { if (!n) { console.log('ok 1 - zero (0)'); process.exit(0); } return n >> 1; };
--- throws/mine.js
exports.half = n => n == 10 ? n.a.b : Math.trunc(n / 2);";
    let document = grade(&course(problem, submissions), 0);
    assert_eq!(names(&document), ["zero (0)", "half/of ten", "steps"]);
    assert_eq!(by_test(&document), "exits=RE,AC,WA throws=AC,RE,AC");
    assert_contains(message(&document, "exits", 2), &["-2 == -1"]);
    assert_contains(
        message(&document, "throws", 1),
        &["TypeError", "mine.js line 1"],
    );
}
