// Uses the class report as a teacher would.
"use strict";

const assert = require("node:assert/strict");
const test = require("node:test");
const { workspace, openPage, screenshot, listedNames, opened } = require("./support.cjs");

test("the class report", async (context) => {
  const course = workspace(context);
  course.grader("run", "-o", "class.html", "--report", "results.json", "--feedback", "notes");
  const address = `file://${course.file("class.html")}`;
  const page = await openPage(context, address);
  const check = (name, body) => context.test(name, async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.emulateMedia({ media: "screen", colorScheme: "light" });
    await page.goto("about:blank");
    await page.goto(address);
    await body();
  });

  await check("the search ignores accents and punctuation, and knows problems and verdicts", async () => {
    await screenshot(page, "class");
    for (const [text, expected] of [
      ["lukasz", ["Łukasz Søren"]],
      ["Soren, Lukasz", ["Łukasz Søren"]],
      ["O'Brien", ["O’Brien"]],
      ["count RE", ["zed"]],
      ["c++", []],
    ]) {
      await page.fill("#search", text);
      assert.deepEqual(await listedNames(page), expected, text);
    }
  });

  await check("a submission has an address, and Back closes it", async () => {
    await page.fill("#search", "WA");
    await page.click("#grid thead th:first-child button");
    await page.click("#grid thead th:first-child button");
    const names = await listedNames(page);
    await page.click("#grid tbody button:visible");
    await page.reload();
    await opened(page, names[0]);
    await page.goBack();
    await page.locator("dialog").waitFor({ state: "hidden" });
    assert.deepEqual(await listedNames(page), names);
    assert.equal(names.length, 2);
  });

  await check("the keyboard leads from failure to failure, and back to the grid", async () => {
    for (const key of ["/", "Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await opened(page, "ada");
    await page.keyboard.press("n");
    await opened(page, "O’Brien");
    await screenshot(page, "submission");
    assert.equal(await page.locator("details[open] .actual").count(), 1);
    assert.equal(await page.locator("details[open] .expected").count(), 0);
    assert.match(await page.textContent("dialog"), /grader show 'O’Brien' count 5/);
    assert.equal(await page.locator("img").count(), 0);
    await page.keyboard.press("Escape");
    await page.locator("#grid button.WA:focus").waitFor();
  });

  await check("the worst test lists who failed it, and a shared mistake links to its students", async () => {
    await page.click("text=1: 3 of 4 failed");
    assert.equal((await listedNames(page)).length, 3);
    await page.click("aside summary");
    await page.click("aside a >> text=O’Brien");
    await opened(page, "O’Brien");
  });

  await check("a selection that leaves the dialog does not close it", async () => {
    await page.click("#grid button.RE");
    await page.hover("dialog .source div");
    await page.mouse.down();
    await page.mouse.move(2, 400);
    await page.mouse.up();
    assert.ok(await page.isVisible("dialog"));
    await page.mouse.click(2, 400);
    await page.locator("dialog").waitFor({ state: "hidden" });
  });

  await check("on a phone, messages are wide and Close stays in reach", async () => {
    await page.setViewportSize({ width: 390, height: 700 });
    await page.click("#grid button.WA");
    const message = page.locator(".tests td:last-child").last();
    await message.scrollIntoViewIfNeeded();
    await screenshot(page, "phone");
    assert.ok((await message.boundingBox()).width > 300);
    const close = await page.getByText("Close (Esc)").boundingBox();
    assert.ok(close.y >= 0 && close.y < 100 && close.x + close.width <= 390);
  });

  await check("hidden names are nowhere on the screen", async () => {
    await page.click("#anonymous");
    await page.click("aside summary");
    await page.click("#grid button.WA");
    assert.doesNotMatch(await page.innerText("body") + decodeURIComponent(new URL(page.url()).hash), /Brien|Łukasz|zed/);
  });

  await check("a print has the rows that are found, every column, and dark text", async () => {
    const results = JSON.parse(course.read("results.json"));
    const students = Array.from({ length: 300 }, (_, number) => `s${number}`);
    const problems = Array.from({ length: 12 }, (_, number) => `long-problem-name-${number}`);
    results.results = students.flatMap((student) => problems.map((problem, index) => ({ ...results.results[index % 4], student, problem })));
    course.write("large.json", JSON.stringify(results));
    course.grader("report", "large.json", "-o", "large.html");
    await page.goto(`file://${course.file("large.html")}`);
    assert.ok((await listedNames(page)).length < students.length);
    await page.fill("#search", "s29");
    await page.click("#theme");
    await page.setViewportSize({ width: 980, height: 700 });
    await page.emulateMedia({ media: "print" });
    await screenshot(page, "print");
    assert.equal((await listedNames(page)).length, 11);
    const total = await page.locator("#grid thead th").last().boundingBox();
    assert.ok(total.x + total.width <= 980);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).color), "rgb(28, 35, 48)");
  });

  await check("a similar pair has an address", async () => {
    const source = Array.from({ length: 40 }, (_, n) => `if x${n} > ${n}: print(x${n} ${"+-*"[n % 3]} ${"(y)".repeat(1 + (n % 7))})`).join("\n");
    for (const student of ["a", "b", "c"]) course.write(`copies/${student}/count.py`, source);
    course.grader("similarity", "copies", "-o", "similar.html");
    await page.goto(`file://${course.file("similar.html")}#pair-2`);
    assert.deepEqual(await page.locator("#pair-2 th:visible").allTextContents(), ["a", "c"]);
  });
});
