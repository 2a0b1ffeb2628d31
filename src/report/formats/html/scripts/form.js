// The form for one submission's marks and comments. A field is saved when it is left, or at Enter.

const MAX_SUGGESTIONS = 200;

// The comments that have been given on this problem, the most common first.
function earlierComments(index) {
  const counts = new Map();
  const marks = states.flatMap((state, own) => (results[own].problem === results[index].problem ? state.marks : []));
  for (const { comment } of marks) if (comment) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MAX_SUGGESTIONS);
}

// The fields of one item, or of the comment on one line. `show` fills them with the saved values, and
// `save` resolves to whether they are saved.
function markFields(index, { item, line, title, maximum }, isAlone) {
  const points = item && element("input", { className: "points", inputMode: "decimal", ariaLabel: `${title}: points` });
  const comment = element("textarea", { rows: item ? 1 : 2, placeholder: "Comment", ariaLabel: item ? `${title}: comment` : title });
  const reuse = element("select", { className: "reuse", ariaLabel: `${title}: reuse a comment`, title: "Reuse a comment" });
  const error = element("p", { className: "error", role: "alert" });
  const heading = element("div", { className: "item" }, element("strong", {}, title), points, maximum !== undefined && `/ ${maximum}`);
  const view = element("div", { className: "mark" }, heading, element("div", { className: "item" }, comment, reuse), error);
  const typed = () => JSON.stringify([points ? points.value : "", comment.value]);
  let seen;
  // What was typed when someone else's value was found. Only Enter or a new change replaces that value.
  let conflictingText = null;
  let shownText = typed();
  const isEdited = () => typed() !== shownText;
  function show() {
    if (isEdited()) return;
    seen = findMark(index, item, line);
    if (points) points.value = seen.points ?? "";
    comment.value = seen.comment ?? "";
    shownText = typed();
  }
  async function save(isConfirmed = false) {
    await lastRequest;
    if (!isEdited()) return !(error.textContent = "");
    const sent = typed();
    if (sent === conflictingText && !isConfirmed) return false;
    const edit = editOf(index, { item, line, points: points ? points.value : "", comment: comment.value }, seen);
    // A second call may have queued the same change.
    const cause = await sendEdits(() => (sent === shownText ? [] : [{ ...edit, alone: isAlone() }]));
    const now = findMark(index, item, line);
    const isConflict = cause && (now.points !== seen.points || now.comment !== seen.comment);
    const theirs = isConflict ? `. It is now: ${[now.points, now.comment].filter((own) => own !== null).join(", ") || "empty"}. Press Enter to replace that.` : "";
    error.textContent = cause ? `Not saved: ${cause}${theirs}` : "";
    seen = now;
    conflictingText = isConflict ? sent : null;
    if (!cause) shownText = sent;
    return !cause;
  }
  view.addEventListener("change", ({ target }) => {
    if (target === reuse) comment.value = [comment.value, reuse.value].filter(Boolean).join("\n");
    reuse.value = "";
    save();
  });
  reuse.addEventListener("focus", () => {
    const options = earlierComments(index).map((text) => element("option", { value: text }, text.slice(0, 80)));
    reuse.replaceChildren(element("option", { value: "" }, "Reuse…"), ...options);
  });
  reuse.append(element("option", { value: "" }, "Reuse…"));
  view.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.target === reuse) return;
    event.preventDefault();
    save(typed() === conflictingText);
  });
  show();
  return { view, line, comment, show, isEdited, save };
}

// A final score and a comment on a line are for one submission alone.
function groupAction(index, saveAll, status, hidesNames) {
  const others = groups.find((group) => group.includes(index))?.filter((own) => own !== index);
  const copy = async () => {
    if (!(await saveAll())) return;
    const isShared = (mark) => !mark.line && mark.item !== "override" && (mark.points !== null || mark.comment);
    const marks = states[index].marks.filter(isShared);
    const texts = marks.map((mark) => [mark.item, mark.points, mark.comment].filter((part) => part || part === 0).join(" "));
    const names = others.map((other) => shownName(results[other].student, hidesNames));
    if (!marks.length || !confirm(`Give this to ${names.join(", ")}?\n\n${texts.join("\n")}`)) return;
    const cause = await sendEdits(() => others.flatMap((other) => marks.map((mark) => editOf(other, mark))));
    status.textContent = cause ? `Not saved: ${cause}` : "Copied. Marks that the others had already are kept.";
  };
  return others && actionButton(`Give these marks to all with the same mistake (${others.length} more)`, copy);
}

function teamChoice(index, hidesNames) {
  const { team, problem } = results[index];
  const members = results.filter((other) => team && other.team === team && other.problem === problem);
  const box = element("input", { type: "checkbox" });
  const view = team && element("div", {},
    element("p", { className: "alert" }, `Marks count for the whole team: ${members.map(({ student }) => shownName(student, hidesNames)).join(", ")}`),
    element("label", {}, box, " What I enter now is for this student alone"));
  return { view, isAlone: () => box.checked };
}

function markingForm(index, sources, hidesNames) {
  const team = teamChoice(index, hidesNames);
  const rubric = states[index].marks.filter((mark) => mark.max_points !== null);
  const fields = [
    ...rubric.map(({ item, max_points: maximum }) => ({ item, title: item, maximum })),
    { item: "", title: "General comment" },
    { item: "adjust", title: "Adjust by" },
    { item: "override", title: "Final score" },
  ].map((own) => markFields(index, own, team.isAlone));
  const onLines = element("div", {});
  const fileTitle = (name) => (hidesNames ? `File ${sources.findIndex(([own]) => own === name) + 1}` : name);
  function fieldsOfLine(line) {
    const known = fields.find((own) => own.line?.file === line.file && own.line?.number === line.number);
    if (known) return known;
    fields.push(markFields(index, { item: "", line, title: `${fileTitle(line.file)} line ${line.number}` }, team.isAlone));
    onLines.append(fields.at(-1).view);
    return fields.at(-1);
  }
  const commentOnLine = (line) => fieldsOfLine(line).comment.focus();
  const file = element("select", { ariaLabel: "File", hidden: sources.length < 2 }, sources.map(([value]) => element("option", { value }, fileTitle(value))));
  const number = element("input", { type: "number", min: 1, required: true, className: "points", ariaLabel: "Line number" });
  const addLine = element("form", { className: "item" }, "Comment on line", number, file, element("button", { className: "plain" }, "Add"));
  addLine.addEventListener("submit", (event) => {
    event.preventDefault();
    commentOnLine({ file: file.value, number: number.valueAsNumber });
  });
  const status = element("p", { className: "muted", role: "status" });
  const saveAll = async () => (await Promise.all(fields.map((own) => own.save()))).every(Boolean);
  const confirmMarks = async () => {
    const cause = await sendEdits(() => states[index].marks.map((mark) => editOf(index, mark, mark)));
    status.textContent = cause ? `Not saved: ${cause}` : "";
  };
  const confirmButton = actionButton("Confirm these marks", confirmMarks);
  function show() {
    for (const { line } of states[index].marks) if (line) fieldsOfLine(line);
    for (const own of fields) own.show();
    confirmButton.hidden = !states[index].hasStaleMarks;
  }
  show();
  const view = element("aside", { className: "marking", ariaLabel: "Marks" },
    team.view, fields.filter((own) => !own.line).map((own) => own.view), onLines, sources.length > 0 && addLine,
    confirmButton, groupAction(index, saveAll, status, hidesNames), status);
  return { view, show, saveAll, commentOnLine, isEdited: () => fields.some((own) => own.isEdited()) };
}
