"use strict";
// Builds the dialog that shows one submission, from the JSON that details.rs embeds in the page.
// Users' text only ever becomes text nodes, never markup.

const dialog = document.querySelector("dialog");

// Creates an element. Children may be arrays, and those that are empty, null or false are skipped.
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children.flat().filter(Boolean));
  return created;
}

function badge(verdict) {
  return element("span", { className: `badge ${verdict}` }, verdict);
}

function titledText(title, text) {
  return text ? [element("h4", {}, title), element("pre", {}, text)] : [];
}

// The style sheet draws the number, so that it is not selected and copied with the line.
function numberedLine(number, className, ...parts) {
  const line = element("div", { className }, ...parts);
  line.dataset.number = number;
  return line;
}

function diffView(subject, lines) {
  const markers = { both: "", expected: "− ", actual: "+ " };
  const diffLine = ([side, number, [before, differing, after]]) =>
    numberedLine(markers[side] + number, side, before, element("mark", {}, differing), after);
  const title = element("h4", {}, `${subject} (− expected, + actual)`);
  return [title, element("pre", {}, lines.map(diffLine))];
}

function sectionView({ title, text, diff }) {
  return diff ? diffView(title, diff) : titledText(title, text);
}

function parseTest([name, verdict, time, memory, message, evidence]) {
  return { name, verdict, time, memory, message, evidence };
}

// Only the first failure is unfolded.
function failureView({ name, verdict, message, evidence }, index) {
  return element("details", { open: index === 0 },
    element("summary", {}, `Test ${name} `, badge(verdict)),
    [message, evidence.hint].map((text) => text && element("p", {}, text)),
    evidence.sections.flatMap(sectionView));
}

function testTable(tests) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const testRow = (test) => {
    const usage = test.verdict === "SKIPPED" ? ["", ""] : [test.time, test.memory];
    return row("td", [test.name, badge(test.verdict), ...usage, test.message]);
  };
  const titles = row("th", ["Test", "Verdict", "Time", "Memory", ""]);
  const passed = tests.filter((test) => test.verdict === "AC").length;
  return element("details", { open: true },
    element("summary", {}, `${passed} of ${tests.length} tests passed`),
    element("table", {}, titles, tests.map(testRow)));
}

function sourceView([name, text]) {
  const lines = text.replace(/\n$/, "").split("\n");
  return element("details", { open: true },
    element("summary", {}, name),
    element("pre", {}, lines.map((line, index) => numberedLine(index + 1, "", line))));
}

function openSubmission(index) {
  const submission = JSON.parse(document.getElementById(`entry-${index}`).textContent);
  const tests = submission.tests.map(parseTest);
  const onclick = () => dialog.close();
  const closeButton = element("button", { className: "plain", onclick }, "Close (Esc)");
  dialog.replaceChildren(element("div", {},
    element("header", {}, element("h2", { id: "shown" }, submission.title), closeButton),
    element("p", { className: "muted" }, badge(submission.verdict), " ", submission.facts),
    titledText("Message", submission.message),
    tests.filter((test) => test.evidence).map(failureView),
    titledText("Hints", submission.hints),
    titledText("Why it fails", submission.explanation?.trim()),
    submission.sources.map(sourceView),
    tests.length > 0 && testTable(tests)));
  dialog.showModal();
  dialog.scrollTop = 0;
}

// A click on the backdrop closes the dialog. Only its position tells it from one on the padding.
dialog.addEventListener("click", ({ target, x, y }) => {
  const box = dialog.getBoundingClientRect();
  const isInside = box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  if (target === dialog && !isInside) dialog.close();
});
