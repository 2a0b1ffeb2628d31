// Adds searching, sorting and keyboard movement to the class grid, and switches the theme. Rows are
// revealed in batches as the grid is scrolled. This script follows details.js, and calls it.

const grid = document.getElementById("grid");
const gridBody = grid.tBodies[0];
const viewport = document.getElementById("viewport");
const search = document.getElementById("search");
const rowsPerBatch = Number(grid.dataset.batch);
const rows = [...gridBody.rows].map((tr, originalIndex) => ({
  tr,
  originalIndex,
  name: searchKey(tr.cells[0].textContent),
  words: searchKey(tr.dataset.words).split(" "),
}));
const knownWords = new Set(rows.flatMap((row) => row.words));
let matchingRows = rows;
let revealedCount = 0;
let tabStop = null;

// The search ignores letter case and accents.
function searchKey(text) {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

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

// "WA" finds only the verdict, while "wa" also finds the name Wang.
function matchesTerm(row, term) {
  const word = searchKey(term);
  const isVerdict = knownWords.has(word) && term.length > 1 && term === term.toUpperCase();
  return row.words.includes(word) || (!isVerdict && row.name.includes(word));
}

function applySearch() {
  const terms = search.value.split(/\s+/).filter(Boolean);
  matchingRows = rows.filter((row) => terms.every((term) => matchesTerm(row, term)));
  for (const row of rows) row.tr.hidden = true;
  revealedCount = 0;
  revealRows(rowsPerBatch);
  viewport.scrollTop = 0;
  setTabStop(matchingRows[0]?.tr.querySelector("button"));
  const status = terms.length ? `${matchingRows.length} of ${rows.length}` : "";
  document.getElementById("found").textContent = status;
}

// The first click sorts names upwards and scores downwards, and each further click reverses that.
function sortBy(header) {
  const column = header.cellIndex;
  const descending = header.ariaSort ? header.ariaSort === "ascending" : column > 0;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
  for (const row of rows) {
    row.key = column > 0 ? parseFloat(row.tr.cells[column].dataset.score) : row.originalIndex;
  }
  rows.sort((a, b) => {
    const withoutScoreLast = isNaN(a.key) - isNaN(b.key);
    const byKey = descending ? b.key - a.key : a.key - b.key;
    return withoutScoreLast || byKey || a.originalIndex - b.originalIndex;
  });
  applySearch();
  gridBody.replaceChildren(...rows.map((row) => row.tr));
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
  else if (button) openSubmission(button.value);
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
search.addEventListener("input", applySearch);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || dialog.open) return;
  event.preventDefault();
  search.focus();
});
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const systemScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || systemScheme) === "dark" ? "light" : "dark";
});
applySearch();
