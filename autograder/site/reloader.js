// server.py adds this to each page that it serves.
(() => {
  const { build } = document.currentScript.dataset;
  const notice = Object.assign(document.createElement("pre"), { role: "status", hidden: true });
  notice.style.cssText = `position: fixed; inset: auto 1rem 0 auto; z-index: 2000; max-width: 90vw; max-height: 50vh;
    overflow: auto; white-space: pre-wrap; border: 2px solid var(--pst-color-secondary)`;
  document.body.append(notice);

  async function ask() {
    // No answer means that the server has stopped. It may start again.
    const state = await fetch("/.build").then((reply) => reply.json()).catch(() => ({ build, message: "" }));
    if (state.build !== build) return location.reload();
    if (notice.textContent !== state.message) notice.textContent = state.message;
    notice.hidden = !state.message;
    setTimeout(ask, 150);
  }
  ask();
})();
