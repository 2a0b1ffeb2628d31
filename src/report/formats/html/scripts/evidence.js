// Shows a submission's tests, and why each has failed.

function diffView(subject, lines) {
  const markers = { both: "", expected: "− ", actual: "+ " };
  const diffLine = ([side, number, [before, differing, after]]) =>
    numberedLine(markers[side] + number, side, before, differing && element("mark", {}, differing), after);
  return [element("h4", {}, `${subject} (− expected, + actual)`), element("pre", {}, lines.map(diffLine))];
}

function excerptView(title, { text, lines_before: linesBefore, cut }) {
  const lines = text ? text.replace(/\n$/, "").split("\n") : [];
  const numbered = lines.map((line, index) => numberedLine(linesBefore + index + 1, "", line));
  return [element("h4", {}, title), element("pre", {}, text ? numbered : "(empty)", cut && numberedLine("…", ""))];
}

function sectionView({ title, text, excerpt, diff }) {
  if (diff) return diffView(title, diff);
  return excerpt ? excerptView(title, excerpt) : titledText(title, text);
}

function shellWord(text) {
  return /^\w[\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

// Only the first failure is unfolded. `call` names the student and the problem as `grader show` takes them.
function failureView([name, verdict, , , message, evidence], isOpen, call) {
  const isCut = evidence?.sections.some((section) => section.excerpt?.cut);
  const reason = evidence ? "This is only a part." : "Only the first failures are recorded in full.";
  const command = element("code", { className: "identifying" }, `grader show ${[...call, name.replace(/ \(hidden\)$/, "")].map(shellWord).join(" ")}`);
  return element("details", { open: isOpen },
    element("summary", {}, `Test ${name} `, badge(verdict)),
    [message, evidence?.hint].map((text) => text && element("p", {}, text)),
    evidence?.sections.map(sectionView),
    (!evidence || isCut) && element("p", { className: "muted" }, `${reason} `, element("span", { className: "identifying" }, "To see more, run ", command, ", with --from for a download.")));
}

function failureViews(tests, call, firstName) {
  const failures = tests.filter(([, verdict]) => verdict !== "AC" && verdict !== "SKIPPED");
  const first = failures.find(([name]) => isNamed(name, firstName)) ?? failures[0];
  const views = failures.map((test) => failureView(test, test === first, call));
  const shown = views.filter((view, index) => view.open || failures[index][5]);
  const others = views.filter((view) => !shown.includes(view));
  const summary = element("summary", {}, `${others.length} more failing`);
  return [shown, others.length > 0 && element("details", { className: "more" }, summary, others)];
}

function testTable(tests) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const testRow = ([name, verdict, time, memory, message]) => {
    const usage = verdict === "SKIPPED" ? ["", ""] : [time, memory];
    return row("td", [name, badge(verdict), ...usage, message]);
  };
  const passed = tests.filter(([, verdict]) => verdict === "AC").length;
  return element("details", { open: true },
    element("summary", {}, `${passed} of ${tests.length} tests passed`),
    element("table", { className: "tests" }, row("th", ["Test", "Verdict", "Time", "Memory", ""]), tests.map(testRow)));
}
