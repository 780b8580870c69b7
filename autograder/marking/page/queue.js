// The way through the questions and their answers.

const AHEAD = 20; // answers that are fetched before they are needed
let questions = [];
let open = null; // the question on show, with its entries, their views and the position
let tryAgain = null; // what failed for lack of the server

// While `open.message` is on show, no answer is, so no key can give a mark.
const entry = () => (open && !open.message ? open.entries[open.position] : undefined);
const view = () => open?.views.get(entry()?.id);
const mark = () => view() && (outbox.newestLike(view().mark) ?? view().mark);
const place = (question) => ({ assignment: question.assignment, question: question.question });

async function openQuestion(listed, answer) {
  open = null;
  showAnswer(null);
  $("mark").disabled = true;
  const turn = (tryAgain = () => openQuestion(listed, answer));
  const loaded = await ask("question", place(listed));
  if (turn !== tryAgain) return;
  tryAgain = null;
  open = { ...loaded, ...place(listed), listed, views: new Map(), asked: new Set() };
  open.comments = [...new Set(open.comments)].filter(Boolean).slice(0, COMMENT_KEYS.length);
  showQuestion(open, changeRubric);
  moveTo(Math.max(0, open.entries.findIndex((own) => own.id === answer)));
}

function moveTo(position, { message = "", named = false } = {}) {
  const news = open.news;
  Object.assign(open, { position, message, named, news: null });
  if (news) receive(open, news);
  history.replaceState(null, "", `#${new URLSearchParams({ ...place(open), answer: entry()?.id ?? "" })}`);
  showRefusal("");
  showAnswer(view(), message);
  $("work").scrollTop = 0;
  $("work").focus();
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
    for (const own of await ask("answers", { ...place(question), ids })) {
      if (!question.views.has(own.id)) receive(question, own);
    }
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

function next() {
  if (open.news?.disputes.length) return moveTo(open.position);
  const comment = mark()?.comment;
  if (comment && !open.comments.includes(comment)) {
    open.comments = [...open.comments.slice(0, COMMENT_KEYS.length - 1), comment];
  }
  const choices = [(own, n) => own.todo && n > open.position, (own) => own.todo && own !== entry()];
  const position = choices.map((choice) => open.entries.findIndex(choice)).find((n) => n >= 0);
  const question = questions.find((other) => other.todo && other !== open.listed);
  if (position !== undefined) moveTo(position);
  else if (question) openQuestion(question).catch(report);
  else if (entry()?.todo) showRefusal("This is the only answer that still needs a mark.");
  else showEnd();
}

function showEnd() {
  const advice = isOffline ? "Press “Download marks”, and send that file back." : "You can close this page.";
  moveTo(open.position, { message: `Nothing is left to mark. ${advice} Press ← to look at the answers again.` });
}

function step(by) {
  moveTo(Math.max(0, Math.min(open.entries.length - 1, open.position + (open.message ? 0 : by))));
}

function find(typed) {
  const fits = open.entries.filter((own) => own.student.toLowerCase().includes(typed.toLowerCase()));
  const found = fits.length === 1 ? fits[0] : fits.find((own) => own.student === typed);
  if (found) moveTo(open.entries.indexOf(found), { named: true });
  else moveTo(open.position, { message: `${fits.length || "No"} ids here contain “${typed}”. Choose one from the list.` });
}
