// A small class in a temporary workspace, and a browser to look at it with.
"use strict";

const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const RIGHT = '# Counts up. </script><img src=x>\nfor n in range(int(input())):\n    print(n, end="\\n")\n';
const SUBMISSIONS = {
  ada: RIGHT,
  "Łukasz Søren": `print("Numbers:")\n${RIGHT}`,
  "O’Brien": `print("Numbers:")\n${RIGHT}`,
  zed: "raise SystemExit(1)\n",
};

function workspace(context) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "grader-browser-"));
  context.after(() => fs.rmSync(root, { recursive: true }));
  const file = (name) => path.join(root, name);
  function write(name, text) {
    fs.mkdirSync(path.dirname(file(name)), { recursive: true });
    fs.writeFileSync(file(name), text);
  }
  write("problems/count/problem.toml", "points = 80\nrubric.style = 20");
  write("problems/count/reference.py", RIGHT);
  for (const count of [1, 2, 3, 4, 5]) write(`problems/count/tests/${count}.in`, `${60 * count}\n${"0\n".repeat(40)}`);
  for (const [student, source] of Object.entries(SUBMISSIONS)) write(`submissions/${student}/count.py`, source);
  const options = { cwd: root, env: { ...process.env, GRADER_CACHE_DIR: file("cache") }, stdio: ["ignore", "pipe", "ignore"] };
  async function serve(...flags) {
    const server = spawn(process.env.GRADER, ["mark", "--no-browser", ...flags], options);
    context.after(() => server.kill());
    const [line] = await once(server.stdout, "data");
    const stop = () => server.kill("SIGINT") && once(server, "exit");
    return { address: String(line).trim(), stop };
  }
  const grader = (...words) => String(execFileSync(process.env.GRADER, words, options));
  return { file, write, serve, grader, read: (name) => fs.readFileSync(file(name), "utf8") };
}

async function openPage(context, address) {
  const executablePath = String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  context.after(() => browser.close());
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 } })).newPage();
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => {
    throw error;
  });
  await page.goto(address);
  return page;
}

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

const listedNames = (page) => page.locator("#grid tbody th:visible").allTextContents();
const opened = (page, student) => page.locator("dialog[open] h2", { hasText: student }).waitFor();

module.exports = { workspace, openPage, screenshot, listedNames, opened };
