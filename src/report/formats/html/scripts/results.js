// The class's results, as details.rs and state.rs embed them. A result is known by its index.

const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
const { results, groups, isMarking } = readJson("class");
const states = readJson("states");

// Details are parsed only when they are needed, which keeps a large page quick to open.
function detailsOf(index) {
  return (results[index].details ??= readJson(`entry-${index}`));
}

function isNamed(shown, name) {
  return shown === name || shown === `${name} (hidden)`;
}

function failsTest(index, name) {
  return detailsOf(index).tests.some(([own, verdict]) => isNamed(own, name) && verdict !== "AC" && verdict !== "SKIPPED");
}

// Hidden names are numbered in the order of a hash, since the alphabet would give them away.
const pseudonymNumbers = (() => {
  const hash = (name) => [...name].reduce((sum, letter) => Math.imul(sum ^ letter.codePointAt(0), 0x9e3779b1) >>> 0, 7);
  const students = [...new Set(results.map((result) => result.student))];
  return new Map(students.sort((a, b) => hash(a) - hash(b)).map((student, index) => [student, index + 1]));
})();

function shownName(student, hidesNames) {
  return hidesNames ? `Student ${pseudonymNumbers.get(student)}` : student;
}
