// A test appends this to a report. It uses the page as a teacher would, and leaves what it observed
// in the page's title.

const observations = [];
const observe = (name, value) => observations.push(`${name}: ${value}`);

function visibleNames() {
  return [...gridBody.rows].filter((row) => !row.hidden).map((row) => row.cells[0].textContent);
}

function press(key) {
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

function searchFor(text) {
  search.value = text;
  search.dispatchEvent(new Event("input"));
}

observe("some rows wait", visibleNames().length < 1000);
press("/");
observe("focus", document.activeElement.id);
searchFor("zoe");
observe("search", visibleNames());
searchFor("TLE");
observe("verdict", visibleNames());
searchFor("");
const sortByTotal = grid.querySelector("thead th:last-child button");
sortByTotal.click();
sortByTotal.click();
observe("lowest", visibleNames().slice(0, 2));

grid.querySelector('tbody [tabindex="0"]').focus();
press("ArrowDown");
document.activeElement.click();
observe("opened", `${dialog.open} ${dialog.querySelector("h2").textContent}`);
observe("diff", [...dialog.querySelectorAll("mark")].map((mark) => mark.textContent));
const hasImage = document.querySelector("img") !== null;
observe("source is text", dialog.textContent.includes("<img src=x>") && !hasImage);
dialog.close();
observe("focus returns", document.activeElement.className);

const background = () => getComputedStyle(document.body).backgroundColor;
const firstBackground = background();
document.getElementById("theme").click();
observe("theme changes", background() !== firstBackground);
observe("plots", document.querySelectorAll("figure").length);
document.title = observations.join("; ");
