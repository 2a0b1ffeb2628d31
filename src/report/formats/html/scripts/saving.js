// Sends changed marks to `grader mark`, one request at a time, and takes back all that have changed.

let lastRequest = Promise.resolve(true);
let pendingRequests = 0;
let revision = 0;

// `makeEdits` is called when the request's turn has come. Resolves to the cause of a failure, or to null.
function sendEdits(makeEdits) {
  pendingRequests += 1;
  lastRequest = lastRequest.then(async () => {
    try {
      const body = JSON.stringify({ edits: makeEdits(), revision });
      const response = await fetch(location.pathname + location.search, { method: "POST", body });
      if (!response.ok) return await response.text();
      const answer = await response.json();
      revision = answer.revision;
      Object.assign(states, answer.changed);
      Object.keys(answer.changed).map(Number).forEach(redrawCell);
      window.dispatchEvent(new Event("markschange"));
      return answer.error;
    } catch {
      return "`grader mark` does not answer; start it again, and open its new address";
    } finally {
      pendingRequests -= 1;
    }
  });
  return lastRequest;
}

function findMark(index, item, line = null) {
  const isOnLine = (mark) => mark.line?.file === line?.file && mark.line?.number === line?.number;
  return states[index].marks.find((mark) => mark.item === item && isOnLine(mark)) ?? { item, points: null, comment: null };
}

// Without `seen`, the server makes the edit only where there is no value yet.
function editOf(index, { item, line, points, comment }, seen = null) {
  return { result: index, item, line: line ?? null, points: String(points ?? ""), comment: comment ?? "", seen };
}
