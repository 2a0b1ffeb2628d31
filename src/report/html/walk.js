// Appended to a report by its test: uses the page, and leaves what it saw in the title.

const seen = [];
const names = () => [...grid.tBodies[0].rows].filter((row) => !row.hidden).map((row) => row.cells[0].textContent);
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
function type(text) {
  search.value = text;
  search.dispatchEvent(new Event("input"));
}

seen.push(`some rows wait: ${names().length < 1000}`);
press("/");
seen.push(`focus: ${document.activeElement.id}`);
type("zoe");
seen.push(`search: ${names()}`);
type("TLE");
seen.push(`verdict: ${names()}`);
type("");
const total = grid.querySelector("thead th:last-child button");
total.click();
total.click();
seen.push(`lowest: ${names().slice(0, 2)}`);

grid.querySelector('tbody [tabindex="0"]').focus();
press("ArrowDown");
document.activeElement.click();
seen.push(`opened: ${dialog.open} ${dialog.querySelector("h2").textContent}`);
seen.push(`diff: ${[...dialog.querySelectorAll("mark")].map((mark) => mark.textContent)}`);
seen.push(`source is text: ${dialog.textContent.includes("<img src=x>") && !document.querySelector("img")}`);
dialog.close();
seen.push(`focus returns: ${document.activeElement.className}`);

const background = () => getComputedStyle(document.body).backgroundColor;
const before = background();
document.getElementById("theme").click();
seen.push(`theme changes: ${background() !== before}`);
seen.push(`plots: ${document.querySelectorAll("figure").length}`);
document.title = seen.join("; ");
