// Builds elements. Users' text only ever becomes text nodes, never markup.

// Children may be arrays, and those that are empty, null or false are skipped.
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children.flat(Infinity).filter(Boolean));
  return created;
}

function actionButton(label, onclick, properties = {}) {
  return element("button", { type: "button", className: "plain", onclick, ...properties }, label);
}

function badge(verdict) {
  return element("span", { className: `badge ${verdict}` }, verdict);
}

function titledText(title, text) {
  return text ? [element("h4", {}, title), element("pre", {}, text)] : [];
}

// The style sheet draws the number, so that it is not selected and copied with the line.
function numberedLine(number, className, ...parts) {
  const line = element("div", { className }, ...parts);
  line.dataset.number = number;
  return line;
}

function isTyping(event) {
  return event.target.matches("input, textarea, select");
}
