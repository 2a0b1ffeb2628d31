// Shows a source file with its syntax highlighted, and with the comments on its lines.

const KEYWORDS = new Set(`and as auto bool break case catch char class const continue def default do double elif else enum
  except extends false False finally float fn for from fun func function if impl import in include int interface is lambda
  let long loop match mut namespace new None not null nullptr or package pass private pub public raise return self static
  struct switch this throw true True try type use using val var void while with yield`.split(/\s+/));

// Splits a text into pieces, each a pair of a class and a text.
function highlightedPieces(text, hasHashComments) {
  const comment = hasHashComments ? /#.*/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  const string = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){0,200}'/;
  const pattern = new RegExp(`(${comment.source})|(${string.source})|(\\d[\\w.]*)|\\w+|[^]`, "g");
  const pieces = [];
  for (const [piece, isComment, isString, isNumber] of text.matchAll(pattern)) {
    const kind = isComment ? "remark" : isString || isNumber ? "literal" : KEYWORDS.has(piece) ? "keyword" : "";
    if (pieces.at(-1)?.[0] === kind) pieces.at(-1)[1] += piece;
    else pieces.push([kind, piece]);
  }
  return pieces;
}

function sourceView([name, text], position, hidesNames) {
  const lines = [[]];
  for (const [className, piece] of highlightedPieces(text.replace(/\n$/, ""), /\.(py|ipynb|sh|rb|r)$|Makefile$/i.test(name))) {
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      lines.at(-1).push(className ? element("span", { className }, part) : part);
    });
  }
  const listing = element("pre", { className: "source" }, lines.map((parts, index) => numberedLine(index + 1, "", parts)));
  listing.dataset.file = name;
  // A file may be named after its student.
  return element("details", { open: true }, element("summary", {}, hidesNames ? `File ${position + 1}` : name), listing);
}

// Puts each comment under its line. A line without a file's name is one of the first file.
function drawLineComments(container, marks) {
  for (const old of container.querySelectorAll(".source .comment")) old.remove();
  const listings = [...container.querySelectorAll(".source")];
  for (const { line, comment } of marks.filter((mark) => mark.line)) {
    const listing = line.file ? listings.find((own) => own.dataset.file === line.file) : listings[0];
    listing?.querySelector(`[data-number="${Number(line.number)}"]`)?.after(element("p", { className: "comment" }, comment));
  }
}
