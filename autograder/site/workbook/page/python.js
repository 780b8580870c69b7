// Python in a worker: started on first use, asked one thing at a time, and ended to stop it.

// Python is slower in a browser than on the grader, and slower still on a tablet.
const PATIENCE = 3;

/** The request did not finish. With `endsAll`, those after it should not be tried either. */
export class Stopped extends Error {
  constructor(message, endsAll = false) {
    super(message);
    this.endsAll = endsAll;
  }
}

export class Python {
  #settings;
  #worker;
  #ready;
  #waiting; // for the worker: {resolve, reject, onOutputs}
  #timer;
  #queue = Promise.resolve();
  #stops = 0;
  #hasFailed = false;

  /** Called with "idle", "starting" or "running". */
  onState = () => {};

  constructor(settings) {
    this.#settings = settings;
  }

  /** Ask with no sign on the page. After a failure this stops trying, and `ask` reports the cause. */
  async askQuietly(request) {
    if (this.#hasFailed) return undefined;
    const asking = this.#inTurn(async () => (await this.#start(), this.#send({ request: JSON.stringify(request()) })));
    return asking.catch(() => undefined);
  }

  /** `request` is a function, so that it describes the page as it is when its turn comes. */
  ask(request, { content, onOutputs } = {}) {
    return this.#inTurn(async () => {
      await this.#start();
      this.onState("running");
      return this.#send({ request: JSON.stringify(request()), content }, onOutputs);
    });
  }

  stop() {
    this.#stops += 1;
    this.#end(new Stopped("You stopped Python. Your work is unchanged.", true));
  }

  #inTurn(action) {
    const stops = this.#stops;
    const turn = this.#queue.then(() => {
      if (stops !== this.#stops) throw new Stopped("You stopped Python before this ran.", true);
      return action();
    });
    this.#queue = turn.catch(() => {}).then(() => this.onState("idle"));
    return turn;
  }

  #start() {
    if (location.protocol === "file:") {
      throw new Stopped("Python cannot start in a page that is opened as a file. Open it on the course's website.", true);
    }
    if (!this.#ready) {
      this.onState("starting");
      this.#worker = new Worker(this.#settings.worker, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      this.#worker.onerror = (event) => this.#receive({ unable: event.message || "its files did not load" });
      this.#ready = this.#send({ start: this.#settings });
    }
    return this.#ready;
  }

  #send(message, onOutputs) {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject, onOutputs };
      this.#worker.postMessage(message);
    });
  }

  #receive({ done, isSwollen, running, seconds, cell, outputs, noData, unable, crashed }) {
    clearTimeout(this.#timer);
    if (running) {
      const limit = PATIENCE * seconds;
      const message = `${running} ran for more than ${limit} seconds, and was stopped. Look for a loop that never ends.`;
      this.#timer = setTimeout(() => this.#end(new Stopped(message)), 1000 * limit);
    } else if (outputs) {
      this.#waiting.onOutputs(cell, outputs);
    } else if (done) {
      this.#hasFailed = false;
      this.#waiting.resolve(done);
      if (isSwollen) this.#end();
    } else if (noData) {
      this.#waiting.reject(new Stopped("The data did not load. Check your connection, and try again."));
    } else if (unable) {
      this.#hasFailed = true;
      this.#end(new Stopped(`Python could not start: ${unable}. Check your connection, and try again. If you are online, reload the page.`, true));
    } else {
      this.#end(new Stopped(`Python crashed, perhaps for lack of memory or in an endless recursion (${crashed}). Your work is unchanged.`));
    }
  }

  #end(reason) {
    clearTimeout(this.#timer);
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = this.#ready = undefined;
    this.#waiting?.reject(reason);
  }
}
