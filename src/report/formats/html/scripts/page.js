// Draws the page from its address, and connects the controls outside the grid and the dialog.

function drawLinks(hidesNames) {
  for (const link of document.querySelectorAll("a[data-result]")) {
    const { student, problem } = results[link.dataset.result];
    link.textContent = shownName(student, hidesNames);
    link.href = `#${new URLSearchParams({ student: link.textContent, problem, ...(hidesNames && { anonymous: 1 }) })}`;
  }
}

function drawProgress() {
  const left = states.filter((state) => state.unmarked).length;
  const button = document.getElementById("next-unmarked");
  if (button) Object.assign(button, { textContent: left ? `Next unmarked (${left} left)` : "Nothing is unmarked", disabled: !left });
}

function drawPage() {
  const address = readAddress();
  const hidesNames = Boolean(address.anonymous);
  if (document.getElementById("anonymous").ariaPressed !== String(hidesNames)) drawLinks(hidesNames);
  document.getElementById("anonymous").ariaPressed = hidesNames;
  document.body.classList.toggle("anonymous", hidesNames);
  drawGrid(address);
  showAddressedResult(address);
}

document.addEventListener("click", (event) => {
  const { result, test, problem } = event.target.closest("[data-result], [data-test]")?.dataset ?? {};
  if (event.ctrlKey || event.metaKey || event.shiftKey || (result ?? test) === undefined) return;
  event.preventDefault();
  if (result) return openResult(Number(result));
  navigate({ test, of: problem, search: "" }, true);
  search.scrollIntoView({ block: "center" });
});
document.addEventListener("keydown", (event) => {
  if (isTyping(event) || dialog.open || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") search.focus();
  else if (event.key === "u" && isMarking) move(nextUnmarked);
  else return;
  event.preventDefault();
});
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const systemScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || systemScheme) === "dark" ? "light" : "dark";
});
document.getElementById("anonymous").addEventListener("click", () => navigate({ anonymous: readAddress().anonymous ? "" : "1" }));
document.getElementById("next-unmarked")?.addEventListener("click", () => move(nextUnmarked));
window.addEventListener("markschange", drawProgress);
for (const name of ["viewchange", "popstate"]) window.addEventListener(name, drawPage);
drawPage();
drawProgress();
