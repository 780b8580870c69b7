// Marking: the keys, the way through the answers, and saving.

const AHEAD = 20; // answers that are fetched before they are needed
const RETRY_MS = 2000;
const sitting = [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
let edits = 0;
let downloadedAt = 0; // the number of edits at the last download
let questions = [];
let open = null; // the question on show, with its entries, their views and the position
let trouble = "";
let isSending = false;

const entry = () => open?.entries[open.position];
const view = () => open?.views.get(entry()?.id);
const mark = () => view() && (outbox.newestLike(view().mark) ?? view().mark);
const place = (question) => ({ assignment: question.assignment, question: question.question });

async function openQuestion(listed, answer) {
  open = null;
  showAnswer(null);
  $("mark").disabled = true;
  const turn = (openQuestion.turn = Symbol());
  const loaded = await ask("question", place(listed));
  if (turn !== openQuestion.turn) return;
  open = { ...loaded, ...place(listed), listed, views: new Map(), asked: new Set() };
  open.comments = [...new Set(open.comments)].filter(Boolean).slice(0, COMMENT_KEYS.length);
  showQuestion(open, (text, points) => changeRubric(text, points).catch((error) => showRefusal(error.message)));
  moveTo(Math.max(0, open.entries.findIndex((own) => own.id === answer)));
}

function moveTo(position) {
  open.position = position;
  history.replaceState(null, "", `#${new URLSearchParams({ ...place(open), answer: entry()?.id ?? "" })}`);
  showRefusal("");
  showAnswer(view());
  $("work").scrollTop = 0;
  refresh();
  fetchAhead().catch(report);
}

async function fetchAhead() {
  const question = open;
  const { entries, position } = question;
  const waiting = [...entries.slice(position), ...entries.slice(0, position)].filter((own) => own.todo);
  const near = [...entries.slice(Math.max(0, position - 1), position + AHEAD), ...waiting.slice(0, AHEAD)];
  const ids = [...new Set(near.map((own) => own.id))].filter((id) => !question.asked.has(id));
  if (!ids.length) return;
  ids.forEach((id) => question.asked.add(id));
  try {
    (await ask("answers", { ...place(question), ids })).forEach((own) => question.views.has(own.id) || receive(question, own));
  } catch (error) {
    ids.forEach((id) => question.asked.delete(id));
    throw error;
  }
}

function receive(question, received) {
  const before = question.views.get(received.id);
  question.views.set(received.id, received);
  const own = question.entries.find((other) => other.id === received.id);
  const score = (outbox.newestLike(received.mark) ?? received.mark).score;
  if (own) own.todo = received.disputes.length > 0 || (score === null && received.needs_a_person);
  if (question !== open) return;
  if (received === view() && before?.html !== received.html) showAnswer(received);
  refresh();
}

function refresh() {
  const waiting = outbox.marks.size;
  if (!outbox.canStore && (isOffline || trouble)) showStatus("This browser cannot keep marks. Download them before you close this page.", true);
  else if (trouble) showStatus(`${trouble}${waiting ? ` Marks kept in this browser until then: ${waiting}.` : ""}`, true);
  else showStatus(isOffline ? "Marks are kept in this browser" : waiting ? "Saving…" : "All marks saved");
  $("download").hidden = !isOffline && !(trouble && waiting);
  if (!open) return;
  const total = open.entries.length;
  open.listed.todo = open.entries.filter((own) => own.todo).length;
  Object.assign($("bar"), { max: total || 1, value: total - open.listed.todo });
  $("progress").textContent = open.listed.todo ? `${open.listed.todo} of ${total} to mark` : "Nothing left to mark here";
  $("place").textContent = total ? `Answer ${open.position + 1} of ${total}` : "No work has a score yet";
  if (document.activeElement !== $("questions")) showQuestions(questions, open.listed);
  showMark(open, view(), mark(), decide);
}

function report(error) {
  trouble = error.message;
  refresh();
}

// ---------------------------------------------------------------- giving a mark

function give(changes, alsoSeen = []) {
  const seen = {};
  for (const known of [mark(), ...alsoSeen]) {
    for (const [other, count] of Object.entries(known.seen)) seen[other] = Math.max(seen[other] ?? 0, count);
  }
  seen[sitting] = ++edits;
  const given = { ...mark(), ...changes, sitting, seen, marker: $("marker").value, at: new Date().toISOString() };
  outbox.put(given);
  entry().todo = given.score === null && view().needs_a_person;
  showRefusal("");
  refresh();
  send();
}

function decide({ lines, score, comment }) {
  const seen = [view().mark, ...view().disputes];
  view().disputes = [];
  give({ lines, score: score === null ? null : Math.min(score, open.points), comment }, seen);
}

function toggle(line) {
  const chosen = open.rubric.filter((other) => mark().lines.includes(other.id) !== (other === line));
  const sum = chosen.reduce((total, other) => total + other.points, 0);
  give({ lines: chosen.map((other) => other.id), score: Math.max(0, Math.min(open.points, +sum.toFixed(4))) });
}

// "1,5" is 1.5. Anything with a second reading, such as "1,000" or "2/3", is no number here.
function readNumber(text) {
  return /^-?(\d+([.,]\d{0,2})?|[.,]\d{1,2})$/.test(text.trim()) ? Number(text.replace(",", ".")) : NaN;
}

// Return whether the field holds a score, or is as it was.
function takeTypedScore() {
  const typed = $("score").value.trim();
  if (!view() || view().disputes.length || typed === String(mark().score ?? "")) return true;
  const score = typed ? readNumber(typed) : null;
  if (score === null || (score >= 0 && score <= open.points)) return give({ lines: [], score }), true;
  showRefusal(`“${typed}” was not saved. Type a number from 0 to ${open.points}, such as 1.5.`);
  return false;
}

async function changeRubric(text, typed) {
  const points = readNumber(typed);
  if (Number.isNaN(points)) throw new Error(`“${typed}” is no number. Type one such as 1.5.`);
  await ask("rubric", { ...place(open), text, points });
  await openQuestion(open.listed, entry()?.id);
}

async function send() {
  if (isOffline || isSending) return;
  isSending = true;
  const refused = new Set();
  trouble = "";
  for (let sent; (sent = outbox.all().find((own) => !refused.has(own))); ) {
    const question = open?.assignment === sent.assignment && open.question === sent.question ? open : null;
    try {
      const reply = await ask("save", { mark: sent, since: question?.log ?? 0 });
      outbox.remove(sent);
      if (reply.view.disputes.length && (question !== open || sent.answer !== entry()?.id)) {
        showRefusal("An earlier mark of yours needs a decision. Its answer is in the queue again.");
      }
      if (question) noteOthers(question, reply);
    } catch (error) {
      trouble = error.message;
      if (!(error instanceof Refused)) break;
      refused.add(sent);
    }
  }
  isSending = false;
  refresh();
}

// Skip the answers that other markers have done in the meantime.
function noteOthers(question, { view: saved, marked }) {
  const done = new Set(marked.ids);
  question.log = marked.log;
  for (const own of question.entries.filter((other) => other.todo && done.has(other.id))) {
    if (own.id === saved.id || (question === open && own === entry())) continue;
    Object.assign(own, { todo: false, byAnother: true });
    question.views.delete(own.id);
    question.asked.delete(own.id);
  }
  receive(question, saved);
}

// ---------------------------------------------------------------- moving on

function next() {
  const comment = mark()?.comment;
  if (comment && !open.comments.includes(comment)) {
    open.comments = [...open.comments.slice(0, COMMENT_KEYS.length - 1), comment];
  }
  const later = (own, n) => n > open.position && !own.byAnother;
  const choices = [(own, n) => own.todo && later(own, n), (own) => own.todo && own !== entry()];
  const position = choices.map((choice) => open.entries.findIndex(choice)).find((n) => n >= 0);
  const question = questions.find((other) => other.todo && other !== open.listed);
  if (position !== undefined) moveTo(position);
  else if (question && !entry()?.todo) openQuestion(question).catch(report);
  else step(1);
}

function step(by) {
  moveTo(Math.max(0, Math.min(open.entries.length - 1, open.position + by)));
}

function press(key) {
  const moves = { enter: next, arrowright: () => step(1), arrowleft: () => step(-1) };
  if (!open) return false;
  if (Object.hasOwn(moves, key)) return moves[key](), true;
  if (!view() || view().disputes.length) return false;
  const setScore = (score) => () => give({ lines: [], score });
  const comment = key.length === 1 && open.takes_comments && open.comments[COMMENT_KEYS.indexOf(key)];
  const action = {
    0: setScore(0),
    f: setScore(open.points),
    a: view().automatic !== null && setScore(view().automatic),
    x: setScore(null),
    s: () => ($("score").focus(), $("score").select()),
    c: () => $("comment").focus(),
  }[key];
  if (action) action();
  else if (open.rubric[key - 1]) toggle(open.rubric[key - 1]);
  else if (comment) give({ comment: mark().comment.includes(comment) ? mark().comment : `${mark().comment} ${comment}`.trim() });
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  const key = /^(Digit|Numpad)\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  const field = event.target;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (field === $("score") || field === $("comment")) {
    if (key !== "escape" && (key !== "enter" || event.shiftKey)) return;
    event.preventDefault();
    if (field === $("score") && !takeTypedScore()) return;
    field.blur();
    if (key === "enter") next();
  } else if (!field.matches("input, select") && !(key === "enter" && field.matches(":is(button, summary, a):focus-visible"))) {
    if (event.repeat && !key.startsWith("arrow")) event.preventDefault();
    else if (press(key)) event.preventDefault();
  }
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail) button?.blur(); // After a click of the mouse, Enter goes on.
  if (button?.dataset.key && takeTypedScore()) press(button.dataset.key);
});
$("score").addEventListener("change", takeTypedScore);
$("comment").addEventListener("input", () => give({ comment: $("comment").value }));
$("questions").addEventListener("change", () => {
  const chosen = questions[$("questions").selectedIndex];
  $("questions").blur();
  openQuestion(chosen).catch(report);
});
$("find").addEventListener("change", () => {
  const position = open.entries.findIndex((own) => own.student === $("find").value);
  if (position < 0) return showRefusal(`No student with the id “${$("find").value}” has a score here.`);
  $("find").value = "";
  $("find").blur();
  moveTo(position);
});
$("download").addEventListener("click", () => {
  outbox.load();
  const file = new Blob([JSON.stringify({ lowrank_marks: 1, marks: outbox.all() }, null, 1)]);
  element("a", { href: URL.createObjectURL(file), download: `marks-${$("marker").value}.json` }).click();
  downloadedAt = edits;
});
window.addEventListener("beforeunload", (event) => {
  if (document.activeElement === $("score")) takeTypedScore();
  if (!outbox.canStore && outbox.marks.size && edits > downloadedAt) event.preventDefault();
});

async function start() {
  document.body.classList.toggle("offline", isOffline);
  $("marker").value = settings.marker;
  outbox.load();
  await send();
  questions = await ask("questions", {});
  const was = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const same = questions.find((own) => own.assignment === was.assignment && own.question === was.question);
  await openQuestion(same ?? questions.find((own) => own.todo) ?? questions.at(-1), same && was.answer);
}

start().catch(report);
setInterval(() => trouble && send().then(() => open && fetchAhead()).catch(report), RETRY_MS);
