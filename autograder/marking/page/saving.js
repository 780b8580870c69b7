// Giving a mark, and getting it to the server.

const sitting = [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
let edits = 0;
let trouble = ""; // why marks or answers cannot be exchanged
let warning = ""; // why the results do not follow the marks
let isSending = false;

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
  try {
    const points = readNumber(typed);
    if (Number.isNaN(points)) throw new Error(`“${typed}” is no number. Type one such as 1.5.`);
    await ask("rubric", { ...place(open), text, points });
    await openQuestion(open.listed, entry()?.id);
  } catch (error) {
    showRefusal(error.message);
  }
}

async function send() {
  if (isOffline || isSending) return;
  isSending = true;
  const refused = new Set();
  for (let sent; (sent = outbox.all().find((own) => !refused.has(own))); ) {
    const question = open?.assignment === sent.assignment && open.question === sent.question ? open : null;
    try {
      const reply = await ask("save", { mark: sent, since: question?.log ?? 0 });
      outbox.remove(sent);
      warning = reply.warning;
      if (!refused.size) trouble = "";
      if (reply.view) takeReply(question, sent, reply);
      else showRefusal(`A mark was not saved: ${sent.question} is no longer in the assignment.`);
    } catch (error) {
      trouble = error.message;
      if (!(error instanceof Refused)) break;
      refused.add(sent);
    }
  }
  isSending = false;
  refresh();
}

function takeReply(question, sent, { view: saved, marked, points, rubric }) {
  const isOnShow = question === open && sent.answer === entry()?.id;
  if (isOnShow && !hasSeen(saved.mark, sent)) {
    // Someone else's mark is there, or the text is new. Let this marker finish their own first.
    view().mark = sent;
    open.news = saved;
    if (saved.disputes.length) showRefusal("There is another mark, or a newer text. Finish yours, then press Enter.");
  } else {
    if (isOnShow) open.news = null;
    if (question) receive(question, saved);
    if (saved.disputes.length && !isOnShow) showRefusal("An earlier mark of yours needs a decision. It is in the queue again.");
  }
  if (!question) return;
  // Skip the answers that other markers have done in the meantime.
  const done = new Set(marked.ids);
  question.log = marked.log;
  for (const own of question.entries.filter((other) => other.todo && done.has(other.id))) {
    if (own.id === saved.id || (question === open && own === entry())) continue;
    own.todo = false;
    question.views.delete(own.id);
    question.asked.delete(own.id);
  }
  if (question === open && JSON.stringify([points, rubric]) !== JSON.stringify([open.points, open.rubric])) {
    showQuestion(Object.assign(open, { points, rubric }), changeRubric);
    showRefusal("The points or the rubric of this question have just changed.");
  }
}

function report(error) {
  trouble = error.message;
  refresh();
}

async function recover() {
  if (!trouble) return;
  await send();
  if (tryAgain) await tryAgain();
  else if (open) await fetchAhead();
  if (!outbox.marks.size) trouble = "";
  refresh();
}
