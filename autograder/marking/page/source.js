// Where the answers come from: the server, or this file itself.

const isOffline = Boolean(settings.questions);

class Refused extends Error {}

async function askServer(name, request) {
  let response;
  try {
    response = await fetch(`/${name}${location.search}`, { method: "POST", body: JSON.stringify(request) });
  } catch {
    throw new Error(`The server does not answer. Run “lowrank mark --port ${location.port}”, and open its new address.`);
  }
  if (response.ok) return response.json();
  throw new (response.status === 400 ? Refused : Error)(await response.text());
}

async function askFile(name, request) {
  const waits = (view) => (outbox.newestLike(view.mark) ?? view.mark).score === null;
  if (name === "questions") {
    return settings.questions.map((own) => ({ ...own, todo: own.views.filter(waits).length }));
  }
  const own = settings.questions.find((q) => q.assignment === request.assignment && q.question === request.question);
  if (name === "answers") return own.views.filter((view) => request.ids.includes(view.id));
  const entries = own.views.map((view) => ({ id: view.id, todo: waits(view) }));
  const comments = outbox.all().filter((mark) => mark.question === own.question).map((mark) => mark.comment);
  return { ...own, entries: entries.sort((a, b) => b.todo - a.todo), comments: [...own.comments, ...comments] };
}

const ask = isOffline ? askFile : askServer;
