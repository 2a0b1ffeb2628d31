// Marks a class in `grader mark`.
"use strict";

const assert = require("node:assert/strict");
const http = require("node:http");
const test = require("node:test");
const { workspace, openPage, screenshot, opened } = require("./support.cjs");

const scoreIs = (page, text) => page.locator("dialog .work strong", { hasText: text }).first().waitFor();

test("marks are given by keyboard and by group, and survive a restart", async (context) => {
  const course = workspace(context);
  let server = await course.serve();
  const page = await openPage(context, server.address);
  await page.keyboard.press("u");
  await opened(page, "ada");
  await page.keyboard.press("m");
  await page.keyboard.type("25\n");
  await page.getByText("more than the 20 points").waitFor();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("15");
  await page.keyboard.press("Tab");
  await page.keyboard.type("=Good, but <b>terse</b>");
  await page.keyboard.press("Control+Enter");
  await opened(page, "O’Brien");
  await page.keyboard.type("5\n");
  await scoreIs(page, "5/100");
  await page.focus("[aria-label='style: reuse a comment']");
  await page.selectOption("[aria-label='style: reuse a comment']", { index: 1 });
  await page.click(".source [data-number='1']");
  await page.keyboard.type("Print only the numbers.\n");
  await page.locator(".source .comment").waitFor();
  page.once("dialog", (question) => question.accept());
  await page.getByText("with the same mistake").click();
  await page.getByText("Copied.").waitFor();
  await screenshot(page, "marking");
  assert.match(course.read("marks.csv"), /ada,count,style,15,"'=Good, but <b>terse<\/b>"/);
  await server.stop();

  course.write("submissions/ada/count.py", "print('changed')");
  course.write("submissions/zed/count.py", "print('changed')");
  const { results } = JSON.parse(course.grader("run", "--format", "json", "--feedback", "notes"));
  assert.deepEqual(Object.fromEntries(results.map((own) => [own.student, own.score])), { ada: 15, "O’Brien": 5, "Łukasz Søren": 5, zed: 0 });
  server = await course.serve();
  await page.goto(server.address);
  assert.equal(await page.textContent("#next-unmarked"), "Next unmarked (1 left)");
  await page.click("#grid button:has-text('review')");
  assert.equal(await page.inputValue("[aria-label='style: comment']"), "=Good, but <b>terse</b>");
  await page.getByText("Confirm these marks").click();
  await page.locator("dialog .alert").waitFor({ state: "hidden" });
  await page.goto(`file://${course.file("notes/O’Brien.html")}`);
  await screenshot(page, "feedback");
  assert.equal(await page.textContent(".source .comment"), "Print only the numbers.");
});

test("an edit in a spreadsheet or in a second tab is not lost", async (context) => {
  const course = workspace(context);
  const address = `${(await course.serve()).address}#student=ada&problem=count`;
  const page = await openPage(context, address);
  const second = await page.context().newPage();
  await second.goto(address, { waitUntil: "networkidle" });
  course.write("marks.csv", "Week 1\nStudent;Problem;Item;Points;Comment;Marker\nzed;count;style;2,5;;Kim\n");
  await page.fill("[aria-label='style: points']", "12.5");
  await page.keyboard.press("Enter");
  await scoreIs(page, "92.5/100");
  await second.fill("[aria-label='style: points']", "7");
  await second.keyboard.press("Enter");
  await second.getByText("It is now: 12.5").waitFor();
  assert.match(course.read("marks.csv"), /^Week 1.*\n.*\nzed;count;style;2,5;;Kim;\nada;count;style;12,5;/);
  await second.getByText("Next (j)").click();
  await second.waitForTimeout(300);
  await scoreIs(second, "92.5/100");
  await second.press("[aria-label='style: points']", "Enter");
  await scoreIs(second, "87/100");
});

test("one member of a team can be marked alone, and Back keeps a refused mark on the screen", async (context) => {
  const course = workspace(context);
  course.write("teams.csv", "Student,Team\nada,Owls\ncy,Owls\n");
  course.write("marks.csv", "student,problem,item,points,comment\nada,count,style,10,\n");
  const page = await openPage(context, (await course.serve("--roster", "teams.csv", "--teams", "teams.csv")).address);
  await page.click("#grid tr:has(th:text-is('cy')) button");
  await page.getByText("for this student alone").click();
  await page.fill("[aria-label='style: points']", "99");
  await page.goBack();
  await page.getByText("more than the 20 points").waitFor();
  await page.waitForURL(/student=cy/);
  await page.fill("[aria-label='style: points']", "5");
  await page.keyboard.press("Enter");
  await scoreIs(page, "85/100");
  assert.match(course.read("marks.csv"), /ada,count,style,10,,,\ncy,count,style,5,,yes,src-/);
});

test("the server answers only its own page", async (context) => {
  const address = new URL((await workspace(context).serve()).address);
  const status = (options) => new Promise((resolve) => {
    const request = http.request(address, { agent: false, ...options }, (response) => resolve(response.resume().statusCode));
    request.end(options.method && '{"edits": []}');
  });
  assert.equal(await status({}), 200);
  assert.equal(await status({ method: "POST", headers: { origin: address.origin } }), 200);
  for (const options of [
    { path: "/" },
    { path: "/?token=0" },
    { path: `/marks.csv${address.search}` },
    { headers: { host: `example.test:${address.port}` } },
    { method: "POST" },
    { method: "POST", headers: { origin: "http://example.test" } },
  ]) {
    assert.equal(await status(options), 403, JSON.stringify(options));
  }
});
