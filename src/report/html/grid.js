
// The grid: search, sorting, and moving by keyboard.

const grid = document.getElementById("grid");
const viewport = document.getElementById("viewport");
const search = document.getElementById("search");
const batch = Number(grid.dataset.batch);
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const rows = [...grid.tBodies[0].rows].map((element, rank) => ({
  element, rank, name: fold(element.cells[0].textContent), words: fold(element.dataset.words).split(" "),
}));
const knownWords = new Set(rows.flatMap((row) => row.words));
let matching = rows;
let shown = Math.min(batch, rows.length);
let tabStop = null;

// The whole grid is one stop for the Tab key; the arrows move inside it.
function setTabStop(button) {
  if (tabStop) tabStop.tabIndex = -1;
  tabStop = button;
  if (button) button.tabIndex = 0;
}

function reveal(count) {
  for (const row of matching.slice(shown, count)) row.element.hidden = false;
  shown = Math.max(shown, Math.min(count, matching.length));
}

function refresh() {
  const terms = search.value.split(/\s+/).filter(Boolean);
  // "WA" means the verdict alone, while "wa" also finds Wang.
  const holds = (row, term) => {
    const word = fold(term);
    const onlyVerdict = knownWords.has(word) && term.length > 1 && term === term.toUpperCase();
    return row.words.includes(word) || (!onlyVerdict && row.name.includes(word));
  };
  matching = rows.filter((row) => terms.every((term) => holds(row, term)));
  for (const row of rows) row.element.hidden = true;
  shown = 0;
  reveal(batch);
  viewport.scrollTop = 0;
  setTabStop(matching[0]?.element.querySelector("button"));
  document.getElementById("found").textContent = terms.length ? `${matching.length} of ${rows.length}` : "";
}

function sortBy(header) {
  const column = header.cellIndex;
  const descending = header.ariaSort ? header.ariaSort === "ascending" : column > 0;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
  for (const row of rows) row.key = column ? parseFloat(row.element.cells[column].dataset.score) : row.rank;
  // Those with no score go last either way.
  rows.sort((a, b) => isNaN(a.key) - isNaN(b.key) || (descending ? b.key - a.key : a.key - b.key) || a.rank - b.rank);
  refresh();
  grid.tBodies[0].replaceChildren(...rows.map((row) => row.element));
}

function move(button, down, across) {
  const cell = button.parentElement;
  let row = matching.findIndex((candidate) => candidate.element === cell.parentElement) + down;
  for (let column = cell.cellIndex + across; matching[row]?.element.cells[column]; row += down, column += across) {
    const next = matching[row].element.cells[column].querySelector("button");
    if (next) {
      reveal(row + 1);
      return next.focus();
    }
  }
}

grid.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.closest("thead")) sortBy(button.parentElement);
  else if (button) openEntry(button.value);
});
grid.tBodies[0].addEventListener("focusin", (event) => setTabStop(event.target));
grid.tBodies[0].addEventListener("keydown", (event) => {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  move(event.target, ...step);
});
viewport.addEventListener("scroll", () => {
  if (viewport.scrollTop + 3 * viewport.clientHeight > viewport.scrollHeight) reveal(shown + batch);
});
search.addEventListener("input", refresh);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || dialog.open) return;
  event.preventDefault();
  search.focus();
});
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
refresh();
