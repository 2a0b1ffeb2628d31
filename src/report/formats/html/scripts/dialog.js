// The dialog that shows one submission, and the ways from it to the next.

const dialog = document.querySelector("dialog");
// The open submission: its `index`, the element for its `summary`, and its `form` if it is being marked.
let shown = null;

// The results in the order of the grid, as far as the search finds them.
function listedResults() {
  return matchingRows.flatMap((row) => row.indexes);
}

// The nearest wanted result of this problem, in the direction `step`.
function neighbour(step, isWanted = () => true) {
  const listed = rows.flatMap((row) => row.indexes.filter((index) => index === shown.index || (row.isMatch && isWanted(index))));
  const column = listed.filter((index) => results[index].problem === results[shown.index].problem);
  return column[column.indexOf(shown.index) + step];
}

function isFailure(index) {
  return !["AC", "MISSING"].includes(results[index].verdict);
}

// Review cases come first, and then the rest of the open submission's problem.
function nextUnmarked() {
  const listed = listedResults();
  const start = listed.indexOf(shown?.index) + 1;
  const open = [...listed.slice(start), ...listed.slice(0, start)].filter((index) => states[index].unmarked && index !== shown?.index);
  const isSameProblem = (index) => results[index].problem === results[shown?.index]?.problem;
  const wasPassed = (index) => isSameProblem(index) && listed.indexOf(index) < start;
  return open.find((index) => states[index].reviews.length > 0 && !wasPassed(index)) ?? open.find(isSameProblem) ?? open[0];
}

const MOVES = [
  { key: "p", label: "Previous failure", find: () => neighbour(-1, isFailure) },
  { key: "n", label: "Next failure", find: () => neighbour(1, isFailure) },
  { key: "k", label: "Previous", find: () => neighbour(-1) },
  { key: "j", label: "Next", find: () => neighbour(1) },
  ...(isMarking ? [{ key: "u", label: "Next unmarked", find: nextUnmarked }] : []),
];

// A mark that cannot be saved keeps the marker where its error is.
async function mayLeave() {
  return !shown?.form || (await shown.form.saveAll());
}

async function move(find) {
  const wasTyping = document.activeElement.matches("input, textarea");
  // What is typed for the next student must not reach this one's form.
  const form = shown?.form?.view ?? {};
  form.inert = true;
  const target = (await mayLeave()) ? find() : undefined;
  form.inert = false;
  if (target !== undefined) openResult(target);
  if (wasTyping) focusForm();
}

async function leave() {
  if (await mayLeave()) closeResult();
}

function focusForm() {
  shown.form?.view.querySelector(".mark :is(input, textarea)").focus();
}

// Draws what a mark can change.
function drawSummary() {
  const { index, summary, form, moveButtons } = shown;
  const { verdict, facts, path } = detailsOf(index);
  const { outOf, late, reviews, marks, markTitles } = states[index];
  const markView = (mark, position) => element("p", { className: "comment" }, element("strong", {}, markTitles[position]), " ", mark.comment);
  summary.replaceChildren(element("div", {},
    element("p", {}, badge(verdict), " ", element("strong", {}, outOf), element("span", { className: "muted" },
      ` · ${[facts, late].filter(Boolean).join(" · ")}`, path && element("span", { className: "identifying" }, ` · ${path}`))),
    reviews.map((text) => element("p", { className: "alert" }, "To review", element("span", { className: "identifying" }, `: ${text}`))),
    element("div", { className: form ? "only-in-print" : "" }, marks.map(markView))));
  drawLineComments(dialog, marks);
  form?.show();
  MOVES.forEach(({ find }, position) => (moveButtons[position].disabled = find() === undefined));
}

function drawDialog(index, { anonymous, test }) {
  const { student, problem, key } = results[index];
  const { message, tests, hints, explanation, sources } = detailsOf(index);
  const moveButtons = MOVES.map(({ key: own, label, find }) => actionButton(`${label} (${own})`, () => move(find)));
  shown = { index, anonymous, moveButtons, summary: element("div", {}), form: isMarking ? markingForm(index, sources, anonymous) : null };
  const title = element("h2", { id: "shown", tabIndex: -1 }, `${shownName(student, anonymous)} · ${problem}`);
  const sourceViews = sources.map((source, position) => sourceView(source, position, anonymous));
  const work = element("div", { className: "work" },
    shown.summary, titledText("Message", message), failureViews(tests, [key, problem], test),
    titledText("Hints", hints), titledText("Why it fails", explanation?.trim()), sourceViews, tests.length > 0 && testTable(tests));
  dialog.replaceChildren(
    element("header", {}, title, element("nav", {}, moveButtons), actionButton("Close (Esc)", leave)),
    element("div", { className: "panes" }, work, shown.form?.view));
  dialog.classList.toggle("wide", isMarking);
  drawSummary();
  if (!dialog.open) dialog.showModal();
  title.focus();
  dialog.scrollTop = 0;
  // Someone else may have marked it since the page was loaded.
  if (isMarking) sendEdits(() => []);
}

function showAddressedResult(address) {
  const index = addressedResult();
  if (index === (shown?.index ?? -1) && (index < 0 || shown.anonymous === address.anonymous)) return;
  if (shown?.form?.isEdited()) {
    const left = shown.index;
    return mayLeave().then((isSaved) => navigate(isSaved ? {} : keysOfResult(left), !isSaved));
  }
  if (index >= 0) return drawDialog(index, address);
  const closed = shown.index;
  shown = null;
  dialog.close();
  focusCell(closed);
}

function isOnBackdrop({ target, x, y }) {
  const box = dialog.getBoundingClientRect();
  return target === dialog && !(box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
}

// A selection that is dragged out of the dialog ends in a click on the backdrop too.
let wasPressedOnBackdrop = false;
dialog.addEventListener("pointerdown", (event) => (wasPressedOnBackdrop = isOnBackdrop(event)));
dialog.addEventListener("click", (event) => {
  const line = event.target.closest(".source > div");
  if (wasPressedOnBackdrop && isOnBackdrop(event)) leave();
  else if (line && shown.form && getSelection().isCollapsed) {
    shown.form.commentOnLine({ file: line.parentElement.dataset.file, number: Number(line.dataset.number) });
  }
});
dialog.addEventListener("close", () => shown && !dialog.open && closeResult());
document.addEventListener("keydown", (event) => {
  if (!shown || event.altKey || shown.form?.view.inert) return;
  const hasModifier = event.ctrlKey || event.metaKey;
  const isCommand = !hasModifier && !isTyping(event);
  const chosen = isCommand && MOVES.find(({ key }) => key === event.key);
  if (chosen) move(chosen.find);
  else if (event.key === "Enter" && hasModifier && isMarking) move(nextUnmarked);
  else if (event.key === "m" && isCommand && isMarking) focusForm();
  else if (event.key === "Escape" && isTyping(event)) document.getElementById("shown").focus();
  else if (event.key === "Escape") leave();
  else return;
  event.preventDefault();
});
window.addEventListener("markschange", () => shown && drawSummary());
window.addEventListener("beforeunload", (event) => {
  if (shown?.form && (shown.form.isEdited() || pendingRequests > 0)) event.preventDefault();
});
