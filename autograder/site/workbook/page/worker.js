// The worker: load Pyodide, NumPy, labkit and the handout, then pass requests to labkit.workbook.

const MB = 2 ** 20;
const SWOLLEN = 600 * MB; // WebAssembly never gives memory back, so past this the worker is replaced
const HOME = "/home/pyodide";
const plainFetch = fetch;
let workbook, memory;

const tell = (message) => postMessage(JSON.stringify(message));

async function download(address) {
  const response = await plainFetch(address);
  if (!response.ok) throw new Error(`the site has no ${new URL(address).pathname}`);
  return response;
}

const bytesOf = async (address) => new Uint8Array(await (await download(address)).arrayBuffer());

/** The bytes, or nothing. Python is running, and cannot wait for a promise. */
function downloadNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {}
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** The site stores the large files compressed, because not every server would compress them. */
async function expanded(address, type) {
  const body = (await download(`${address}.bin`)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

/** Past the limit Python raises MemoryError, where the browser might close the whole tab. */
function limitMemory(megabytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    memory = this;
    if (this.buffer.byteLength + pages * 2 ** 16 > megabytes * MB) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

async function start({ runtime, kit, checks, handout, memoryMb, description }) {
  limitMemory(memoryMb);
  // All at once. Pyodide would also wait for ever for a file that is missing.
  const [{ loadPyodide }, machine, library, packages, ...ownFiles] = await Promise.all([
    import(`${runtime}pyodide.js`),
    expanded(`${runtime}pyodide.asm.wasm`, "application/wasm").then((response) => response.blob()),
    download(`${runtime}python_stdlib.zip`).then((response) => response.blob()),
    ...[`${runtime}packages.zip`, kit, checks].map(bytesOf),
  ]);
  const ready = { [`${runtime}pyodide.asm.wasm`]: machine, [`${runtime}python_stdlib.zip`]: library };
  globalThis.fetch = async (address) => (ready[address] ? new Response(ready[address]) : download(address));
  const { default: createPyodideModule } = await import(`${runtime}pyodide.asm.js`);
  const pyodide = await loadPyodide({ indexURL: runtime, createPyodideModule });
  globalThis.fetch = plainFetch;
  pyodide.unpackArchive(packages, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  ownFiles.forEach((archive) => pyodide.unpackArchive(archive, "zip", { extractDir: HOME }));
  const { Workbook } = pyodide.pyimport("labkit.workbook.requests");
  workbook = Workbook(description, (message) => postMessage(message), () => downloadNow(handout));
}

onmessage = async ({ data }) => {
  try {
    if (data.start) {
      await start(data.start);
      return tell({ done: {} });
    }
    const done = JSON.parse(workbook.answer(data.request, data.content));
    tell({ done, isSwollen: memory?.buffer.byteLength > SWOLLEN });
  } catch (error) {
    const cause = String(error.message ?? error).trim().split("\n").at(-1).replace(/\.$/, "");
    tell(data.start ? { unable: cause } : error.type === "ConnectionError" ? { noData: true } : { crashed: cause });
  }
};
