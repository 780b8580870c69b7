// The keys, the buttons and the start.

const RETRY_MS = 2000;
const BURST_MS = 800; // keys that are closer together than this belong together
let ignoreUntil = 0;
let burst = null; // the mark before the letters that were just typed
let downloadedAt = 0; // the number of edits at the last download

function refresh() {
  const waiting = outbox.marks.size;
  if (!outbox.canStore && (isOffline || trouble)) showStatus("This browser cannot keep marks. Download them before you close this page.", true);
  else if (trouble) showStatus(`${trouble}${waiting ? ` Marks kept in this browser until then: ${waiting}.` : ""}`, true);
  else if (warning) showStatus(warning, true);
  else showStatus(isOffline ? "Marks are kept in this browser" : waiting ? "Saving…" : "All marks saved");
  $("download").hidden = !isOffline && !(trouble && waiting);
  if (!open) return;
  const total = open.entries.length;
  open.listed.todo = open.entries.filter((own) => own.todo).length;
  Object.assign($("bar"), { max: total || 1, value: total - open.listed.todo });
  $("progress").textContent = open.listed.todo ? `${open.listed.todo} of ${total} to mark` : "Nothing left to mark here";
  $("place").textContent = entry() ? `Answer ${open.position + 1} of ${total}${open.named ? `, by ${entry().student}` : ""}` : "";
  if (document.activeElement !== $("questions")) showQuestions(questions, open.listed);
  showMark(open, view(), mark(), decide);
}

function actionFor(key) {
  const moves = { enter: next, arrowright: () => step(1), arrowleft: () => step(-1) };
  if (Object.hasOwn(moves, key)) return moves[key];
  if (!view() || view().disputes.length || key.length !== 1) return null;
  const setScore = (score) => () => give({ lines: [], score });
  const comment = open.takes_comments && open.comments[COMMENT_KEYS.indexOf(key)];
  if (comment) return () => mark().comment.includes(comment) || give({ comment: `${mark().comment} ${comment}`.trim() });
  if (open.rubric[key - 1]) return () => toggle(open.rubric[key - 1]);
  return {
    0: setScore(0),
    f: setScore(open.points),
    a: view().automatic !== null && setScore(view().automatic),
    x: setScore(null),
    s: () => ($("score").focus(), $("score").select()),
    c: () => $("comment").focus(),
  }[key];
}

// Return whether the key was used. Keys that were not meant for this answer change nothing.
function press(key) {
  const now = performance.now();
  const isLoading = !open || (entry() && !view());
  if (open && key.startsWith("arrow")) ignoreUntil = 0;
  else if (key.length > 1 && key !== "enter") return false;
  else if (isLoading || now < ignoreUntil) return (ignoreUntil = now + BURST_MS), true;
  const action = actionFor(key);
  const isLetter = /^\p{L}$/u.test(key) && view();
  if (!isLetter || now > burst?.until || burst?.view !== view()) burst = null;
  if (isLetter) burst = { before: burst?.before ?? mark(), view: view(), until: now + BURST_MS };
  if (action) action();
  else if (isLetter && !view().disputes.length) {
    // This is a word, typed outside the comment box. Undo what its first letters did.
    const { lines, score, comment } = burst.before;
    if (score !== mark().score || comment !== mark().comment) give({ lines, score, comment });
    ignoreUntil = now + BURST_MS;
    showRefusal("To type a comment, press C first.");
  }
  return Boolean(action);
}

document.addEventListener("keydown", (event) => {
  const key = /^(Digit|Numpad)\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  const field = event.target;
  const leaves = key === "escape" || (key === "enter" && !event.shiftKey);
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.repeat && (key === "enter" || /^\w$/.test(key))) event.preventDefault();
  else if (field === $("score") || field === $("comment")) {
    if (!leaves) return;
    event.preventDefault();
    if (field === $("score") && !takeTypedScore()) return;
    $("work").focus();
    if (key === "enter") next();
  } else if (field === $("marker") || field === $("questions")) {
    if (key === "escape" || (leaves && field === $("marker"))) $("work").focus();
    else if (field === $("questions") && /^\d$/.test(key)) event.preventDefault(), $("work").focus(), press(key);
  } else if (!field.matches("input") && !(key === "enter" && field.matches("button, summary, a"))) {
    if (press(key)) event.preventDefault();
  }
});
document.addEventListener("click", (event) => {
  const control = event.target.closest("button, summary, a");
  if (control && event.detail) $("work").focus(); // After a click of the mouse, Enter goes on.
  if (control?.dataset.key && open && takeTypedScore()) actionFor(control.dataset.key)?.();
  if (event.target.matches("#answer img")) event.target.classList.toggle("large");
});
$("score").addEventListener("change", takeTypedScore);
$("comment").addEventListener("input", () => give({ comment: $("comment").value }));
$("marker").addEventListener("input", () => outbox.attempt(() => sessionStorage.setItem(outbox.prefix, $("marker").value)));
$("questions").addEventListener("change", () => {
  const chosen = questions[$("questions").selectedIndex];
  $("work").focus();
  openQuestion(chosen).catch(report);
});
$("find").addEventListener("change", () => {
  const typed = $("find").value.trim();
  $("find").value = "";
  if (typed && open) find(typed);
});
$("download").addEventListener("click", () => {
  outbox.load();
  const isHere = (own) => !isOffline || questions.some((q) => q.assignment === own.assignment);
  const file = new Blob([JSON.stringify({ lowrank_marks: 1, marks: outbox.all().filter(isHere) }, null, 1)]);
  element("a", { href: URL.createObjectURL(file), download: `marks-${$("marker").value}.json` }).click();
  downloadedAt = edits;
});
window.addEventListener("beforeunload", (event) => {
  if (document.activeElement === $("score")) takeTypedScore();
  if (!outbox.canStore && outbox.marks.size && edits > downloadedAt) event.preventDefault();
});

async function start() {
  tryAgain = start;
  await send();
  questions = await ask("questions", {});
  const was = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const same = questions.find((own) => own.assignment === was.assignment && own.question === was.question);
  const first = (was.answer && same) || questions.find((own) => own.todo);
  await openQuestion(first ?? questions.at(-1), was.answer);
  if (!first) showEnd();
}

document.body.classList.toggle("offline", isOffline);
$("marker").value = settings.marker;
outbox.attempt(() => ($("marker").value = sessionStorage.getItem(outbox.prefix) ?? settings.marker));
outbox.load();
start().catch(report);
setInterval(() => recover().catch(report), RETRY_MS);
