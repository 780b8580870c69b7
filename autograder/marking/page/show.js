// Draw the page. HTML comes only from the grader, which has made it safe. All else is set as text.

const COMMENT_KEYS = "qwerty";
const $ = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function keyButton(key, ...children) {
  const button = element("button", {}, element("kbd", {}, key.toUpperCase()), " ", ...children);
  button.dataset.key = key;
  return button;
}

function showQuestions(questions, current) {
  const several = new Set(questions.map((question) => question.assignment)).size > 1;
  const label = (q) => `${several ? `${q.assignment}: ` : ""}${q.title}${q.todo ? ` (${q.todo} to mark)` : ""}`;
  $("questions").replaceChildren(...questions.map((q) => element("option", { selected: q === current }, label(q))));
}

function showQuestion(question, onRubricChange) {
  $("prompt").innerHTML = question.prompt;
  $("model").innerHTML = question.model;
  $("out-of").textContent = `of ${question.points}`;
  $("commenting").hidden = $("comments").hidden = !question.takes_comments;
  $("rubric").replaceChildren(...question.rubric.map((line, number) =>
    keyButton(String(number + 1), element("span", { innerHTML: line.html }),
      element("strong", {}, `${line.points < 0 ? "" : "+"}${line.points}`))));
  $("editor").replaceChildren(...[...question.rubric, { text: "", points: "" }].map((line) => {
    const points = element("input", { value: line.points, ariaLabel: `Points of ${line.text || "a new line"}` });
    const text = element("input", { value: line.text, readOnly: Boolean(line.text), placeholder: "A new line", ariaLabel: "Line" });
    const onsubmit = (event) => (event.preventDefault(), onRubricChange(text.value, points.value));
    return element("form", { onsubmit }, points, text, element("button", {}, line.text ? "Change" : "Add"));
  }));
  $("students").replaceChildren(...question.entries.map((entry) => element("option", { value: entry.student ?? "" })));
}

function showAnswer(view, message = "") {
  $("answer").dataset.id = view?.id ?? "";
  $("answer").innerHTML = view?.html ?? "";
  if (!view) $("answer").append(element("p", {}, message || "Loading…"));
  $("note").innerHTML = view?.note ?? "";
  $("note").hidden = !view?.note;
  $("accept").hidden = (view?.automatic ?? null) === null;
}

function showMark(question, view, mark, onDecision) {
  $("mark").disabled = !view || view.disputes.length > 0;
  question.rubric.forEach((line, n) => ($("rubric").children[n].ariaPressed = Boolean(mark?.lines.includes(line.id))));
  if (document.activeElement !== $("score")) $("score").value = mark?.score ?? "";
  if ($("comment").value !== (mark?.comment ?? "")) $("comment").value = mark?.comment ?? "";
  $("score").placeholder = view?.automatic ?? "";
  $("given").textContent = mark?.at ? `${mark.marker}, ${new Date(mark.at).toLocaleString()}` : "";
  $("comments").replaceChildren(...question.comments.map((text, n) =>
    Object.assign(keyButton(COMMENT_KEYS[n], text), { title: text })));
  $("disputes").hidden = !view?.disputes.length;
  if (view?.disputes.length) {
    const choice = (other, action) => element("p", {},
      element("button", { onclick: () => onDecision(other), disabled: other.score > question.points && other !== view.mark }, action),
      ` ${other.score === null ? "No score" : `${other.score} of ${question.points}`}`,
      other.marker ? `, by ${other.marker}` : "",
      other.score > question.points ? ", which is more than the question has now" : "",
      other.text === view.mark.text ? "." : ", for an earlier text of this answer.",
      other.comment ? ` “${other.comment}”` : "");
    $("disputes").replaceChildren(element("strong", {}, "Which mark should count for the answer below?"),
      choice(view.mark, "Keep the present mark"), ...view.disputes.map((other) => choice(other, "Use this mark")));
  }
}

function showRefusal(text) {
  $("refusal").textContent = text;
  $("refusal").hidden = !text;
}

function showStatus(text, isBad) {
  $("status").textContent = text;
  $("status").className = isBad ? "bad" : "";
}
