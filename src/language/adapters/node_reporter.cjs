// A reporter for Node's test runner. It reports the test whose id is in GRADER_TEST, or else lists
// them all. It is loaded before the test file, so that it takes the token before any tested code can.
"use strict";

const { readFileSync, writeSync } = require("node:fs");

const MAX_FRAMES = 10;
const token = readFileSync(0, "utf8").trim();
const selected = process.env.GRADER_TEST;
const root = `${process.cwd()}/`;
const exit = process.exit.bind(process);

function emit(fields) {
  const words = Object.entries(fields).map(([key, value]) => `${key}=${Buffer.from(String(value)).toString("hex")}`);
  let line = Buffer.from(`\n${token} ${words.join(" ")}\n`);
  while (line.length > 0) {
    try {
      line = line.subarray(writeSync(1, line));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function failureOf(error) {
  while (error?.code === "ERR_TEST_FAILURE" && error.cause instanceof Object) error = error.cause;
  const lines = String(error?.stack).replaceAll(`file://${root}`, root).split("\n");
  const frames = lines.filter((line) => /^\s+at /.test(line) && line.includes(root) && !line.includes(".grader"));
  const trace = frames.slice(0, MAX_FRAMES).join("\n").replaceAll(root, "");
  if (error?.code === "ERR_ASSERTION") return { status: "failed", message: error.message, trace };
  const place = /([^\s(]+):(\d+):\d+/.exec(trace);
  return { status: "error", message: String(error) + (place ? `, at ${place[1]} line ${place[2]}` : ""), trace };
}

// A suite stands for the tests in it. A test with subtests is one test, and fails as its first does.
function resultsOf(type, { name, skip, todo, details }, children) {
  const failure = type === "test:fail" ? failureOf(details.error) : undefined;
  const isOwnFailure = failure && details.error.failureType !== "subtestsFailed";
  if (details.type === "suite") {
    return children.map((child) => ({ path: [name, ...child.path], outcome: isOwnFailure ? failure : child.outcome }));
  }
  const failedChild = children.find((child) => child.outcome.trace !== undefined)?.outcome;
  const outcome = skip || todo ? { status: "skipped" } : isOwnFailure ? failure : failure && (failedChild ?? failure);
  return [{ path: [name], outcome: outcome ?? { status: "passed" } }];
}

module.exports = async function* report(events) {
  // The finished tests at each depth. Children finish before their parent.
  const finished = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const children = finished.splice(data.nesting + 1).flat();
    (finished[data.nesting] ??= []).push(...resultsOf(type, data, children));
  }
  for (const { path, outcome } of finished[0] ?? []) {
    const id = path.join("\n");
    if (selected === undefined) emit({ status: "listed", id, name: path.join("/") });
    if (selected === id) emit(outcome);
  }
  emit({ status: "done" });
  exit(0);
  yield "";
};
