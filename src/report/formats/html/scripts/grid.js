// Searching, sorting and keyboard movement in the class grid. Rows are revealed in batches as it is scrolled.

const grid = document.getElementById("grid");
const gridBody = grid.tBodies[0];
const viewport = document.getElementById("viewport");
const search = document.getElementById("search");
const rowsPerBatch = Number(grid.dataset.batch);
const cellButtons = new Map([...gridBody.querySelectorAll("button")].map((button) => [Number(button.value), button]));
const rows = [...gridBody.rows].map((tr, originalIndex) => {
  const indexes = [...tr.querySelectorAll("button")].map((button) => Number(button.value));
  const { student, aliases } = results[indexes[0]];
  return { tr, originalIndex, indexes, student, names: searchKey(`${student} ${aliases}`) };
});
let matchingRows = rows;
let revealedCount = 0;
let tabStop = null;
let drawnView = null;

// The whole grid is one stop for the Tab key, and the arrow keys move inside it.
function setTabStop(button) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = button;
  if (button) button.tabIndex = 0;
}

// Makes sure that the first `count` matching rows are visible.
function revealRows(count) {
  for (const row of matchingRows.slice(revealedCount, count)) row.tr.hidden = false;
  revealedCount = Math.max(revealedCount, Math.min(count, matchingRows.length));
}

function focusCell(index) {
  revealRows(matchingRows.findIndex((row) => row.indexes.includes(index)) + 1);
  cellButtons.get(index)?.focus();
}

// `sort` is a column's index, after a minus sign if it descends. A marker gets review cases first.
function sortRows(sort, hidesNames) {
  const column = Math.abs(Number(sort)) || 0;
  const direction = sort?.startsWith("-") ? -1 : 1;
  for (const header of grid.tHead.rows[0].cells) {
    header.ariaSort = sort && header.cellIndex === column ? (direction < 0 ? "descending" : "ascending") : null;
  }
  for (const row of rows) {
    row.position = hidesNames ? pseudonymNumbers.get(row.student) : row.originalIndex;
    row.key = column > 0 ? parseFloat(row.tr.cells[column]?.dataset.score) : row.position;
    row.isFirst = isMarking && !sort && row.indexes.some((index) => states[index].reviews.length > 0);
  }
  rows.sort((a, b) => {
    const withoutScoreLast = isNaN(a.key) - isNaN(b.key);
    return b.isFirst - a.isFirst || withoutScoreLast || direction * (a.key - b.key) || a.position - b.position;
  });
  if (rows.some((row, index) => row.tr !== gridBody.rows[index])) gridBody.replaceChildren(...rows.map((row) => row.tr));
}

function drawGrid({ search: text = "", sort, test, of, anonymous }) {
  const view = JSON.stringify([text, sort, test, of, anonymous]);
  if (view === drawnView) return;
  drawnView = view;
  if (search.value !== text) search.value = text;
  sortRows(sort, anonymous);
  const isFound = rowFilter(text);
  const hasFailed = (index) => results[index].problem === of && failsTest(index, test);
  for (const row of rows) {
    row.isMatch = isFound(row) && (!test || row.indexes.some(hasFailed));
    row.tr.cells[0].textContent = shownName(row.student, anonymous);
    row.tr.classList.toggle("filtered", !row.isMatch);
    row.tr.hidden = true;
  }
  matchingRows = rows.filter((row) => row.isMatch);
  revealedCount = 0;
  revealRows(rowsPerBatch);
  viewport.scrollTop = 0;
  setTabStop(matchingRows[0]?.tr.querySelector("button"));
  const showAll = test && actionButton("Show all", () => navigate({ test: "", of: "" }));
  const count = text.trim() || test ? `${matchingRows.length} of ${rows.length}` : "";
  document.getElementById("found").replaceChildren(test ? `${count} fail test ${test} of ${of} ` : count, showAll || "");
}

// Shows a score that a mark has changed.
function redrawCell(index) {
  const { score, beforePenalty, total, reviews, unmarked } = states[index];
  const button = cellButtons.get(index);
  const isPenalised = beforePenalty !== null && beforePenalty !== score;
  const shownScore = results[index].verdict === "MISSING" && score === "0" ? "" : (score ?? "");
  button.lastChild.replaceWith(element("span", {},
    isPenalised && [element("s", { title: "before the late penalty" }, beforePenalty), " "],
    shownScore, reviews.length > 0 && " review", unmarked && " (unmarked)"));
  button.parentElement.dataset.score = score ?? "";
  const totalCell = button.closest("tr").lastChild;
  totalCell.dataset.score = total ?? "";
  totalCell.textContent = total ?? "?";
}

// The first click sorts names upwards and scores downwards, and each further click reverses that.
function sortBy(header) {
  const descends = header.ariaSort ? header.ariaSort === "ascending" : header.cellIndex > 0;
  navigate({ sort: `${descends ? "-" : ""}${header.cellIndex}` });
}

// Moves the focus to the next button in a direction, past any empty cells.
function moveFocus(button, rowStep, columnStep) {
  const cell = button.parentElement;
  let rowIndex = matchingRows.findIndex((row) => row.tr === cell.parentElement);
  let column = cell.cellIndex;
  while (true) {
    rowIndex += rowStep;
    column += columnStep;
    const nextCell = matchingRows[rowIndex]?.tr.cells[column];
    if (!nextCell) return;
    const nextButton = nextCell.querySelector("button");
    if (nextButton) {
      revealRows(rowIndex + 1);
      return nextButton.focus();
    }
  }
}

grid.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.closest("thead")) sortBy(button.parentElement);
  else if (button) openResult(Number(button.value));
});
gridBody.addEventListener("focusin", (event) => setTabStop(event.target));
gridBody.addEventListener("keydown", (event) => {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  if (!steps[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  moveFocus(event.target, ...steps[event.key]);
});
viewport.addEventListener("scroll", () => {
  const isNearEnd = viewport.scrollTop + 3 * viewport.clientHeight > viewport.scrollHeight;
  if (isNearEnd) revealRows(revealedCount + rowsPerBatch);
});
search.addEventListener("input", () => navigate({ search: search.value }));
