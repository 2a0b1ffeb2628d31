"use strict";
// The dialog that shows one submission. Users' text only ever becomes text nodes.

const dialog = document.querySelector("dialog");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const badge = (verdict) => make("span", { className: `badge ${verdict}` }, verdict);
const block = (title, text) => (text ? [make("h4", {}, title), make("pre", {}, text)] : []);

function numbered(number, className, ...parts) {
  const line = make("div", { className }, ...parts);
  line.dataset.number = number;
  return line;
}

function difference(rows) {
  const signs = { both: "", expected: "− ", actual: "+ " };
  const line = ([side, number, [before, differing, after]]) =>
    numbered(signs[side] + number, side, before, make("mark", {}, differing), after);
  return [make("h4", {}, "Output (− expected, + actual)"), make("pre", {}, rows.map(line))];
}

function failure([name, verdict, , , message, evidence], index) {
  return make("details", { open: index === 0 },
    make("summary", {}, `Test ${name} `, badge(verdict)),
    [message, evidence.hint].map((text) => text && make("p", {}, text)),
    block("Input", evidence.input),
    evidence.diff && difference(evidence.diff),
    block("Output", evidence.output),
    block("Dialogue (> program, < interactor)", evidence.transcript),
    block("Standard error", evidence.stderr));
}

function testTable(tests) {
  const row = (tag, cells) => make("tr", {}, cells.map((cell) => make(tag, {}, cell)));
  const ofTest = ([name, verdict, time, memory, message]) =>
    row("td", [name, badge(verdict), ...(verdict === "SKIPPED" ? ["", ""] : [time, memory]), message]);
  const passed = tests.filter((test) => test[1] === "AC").length;
  return make("details", { open: true },
    make("summary", {}, `${passed} of ${tests.length} tests passed`),
    make("table", {}, row("th", ["Test", "Verdict", "Time", "Memory", ""]), tests.map(ofTest)));
}

function source([name, text]) {
  const lines = text.replace(/\n$/, "").split("\n").map((line, index) => numbered(index + 1, "", line));
  return make("details", { open: true }, make("summary", {}, name), make("pre", {}, lines));
}

function openEntry(number) {
  const entry = JSON.parse(document.getElementById(`entry-${number}`).textContent);
  const close = make("button", { className: "plain", onclick: () => dialog.close() }, "Close (Esc)");
  dialog.replaceChildren(make("div", {},
    make("header", {}, make("h2", { id: "shown" }, entry.title), close),
    make("p", { className: "soft" }, badge(entry.verdict), " ", entry.facts),
    block("Message", entry.message),
    entry.tests.filter((test) => test[5]).map(failure),
    block("Why it fails", entry.explanation?.trim()),
    entry.sources.map(source),
    entry.tests.length > 0 && testTable(entry.tests)));
  dialog.showModal();
  dialog.scrollTop = 0;
}

dialog.addEventListener("click", (event) => {
  const box = dialog.getBoundingClientRect();
  const inside = box.left <= event.x && event.x <= box.right && box.top <= event.y && event.y <= box.bottom;
  if (event.target === dialog && !inside) dialog.close();
});
