// Keeps what the page shows in its address, so that links, Back and reloading work.
//
// search, sort: the grid's.   test, of: only those who fail this test of this problem.
// student, problem: the open submission.   anonymous: names are hidden.

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// A change to an empty value removes the key.
function addressWith(changes) {
  return `#${new URLSearchParams(Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value))}`;
}

// `isNewStep` makes Back return to the present view.
function navigate(changes, isNewStep = false) {
  if (isNewStep) history.pushState({ hasEarlierStep: true }, "", addressWith(changes));
  else history.replaceState(history.state, "", addressWith(changes));
  window.dispatchEvent(new Event("viewchange"));
}

function keysOfResult(index) {
  const { student, problem } = results[index];
  return { student: shownName(student, readAddress().anonymous), problem };
}

// The index of the result that the address names, or -1.
function addressedResult() {
  const { student, problem, anonymous } = readAddress();
  return results.findIndex((own) => own.problem === problem && shownName(own.student, anonymous) === student);
}

function openResult(index) {
  navigate(keysOfResult(index), addressedResult() < 0);
}

function closeResult() {
  if (history.state?.hasEarlierStep) history.back();
  else navigate({ student: "", problem: "" });
}
