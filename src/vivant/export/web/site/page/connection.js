/** The page's end of a worker. Scenes in Pyodide share one, since each takes long to start. */
/** @import { Request, Transport } from "../../../../live/protocol.d.ts" */
/** @import { Answer, Manifest, Opening, Resource } from "./messages.d.ts" */
import { download, loadScript } from "./downloads.js";

/** @typedef {{worker: Promise<Worker>, users: Map<number, (answer: Answer) => void>}} Shared */

// Milliseconds that Pyodide outlives its last scene, for a page that is about to show another.
const PYTHON_GRACE = 5000;

/** @type {Map<string, Shared>} */
const workers = new Map();
let lastPlayer = 0;

/** @param {string} url @param {boolean} isModule @returns {Promise<Worker>} */
function startWorker(url, isModule) {
  // A worker must be of the page's origin, but may import from any.
  const importer = isModule
    ? `import ${JSON.stringify(url)}`
    : `importScripts(${JSON.stringify(url)})`;
  const isOwn = new URL(url).origin === origin;
  const address = isOwn
    ? url
    : URL.createObjectURL(new Blob([importer], { type: "text/javascript" }));
  return new Promise((resolve, reject) => {
    const worker = new Worker(address, { type: isModule ? "module" : "classic" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(event.message ?? "the browser refused it");
    };
  });
}

/** The next element starts another. @param {string} key @param {Shared} shared */
function retire(key, shared) {
  if (workers.get(key) === shared) workers.delete(key);
  shared.worker.then(
    (worker) => worker.terminate(),
    () => null,
  );
}

/** @param {string} key @param {Resource} script @param {boolean} isModule */
function sharedWorker(key, script, isModule) {
  const known = workers.get(key);
  if (known) return known;
  /** @type {Shared} */
  const shared = {
    worker: loadScript(script, (url) => startWorker(url, isModule)),
    users: new Map(),
  };
  workers.set(key, shared);
  /** @param {Answer} answer */
  const hear = (answer) => {
    if (!answer.isFatal) return shared.users.get(answer.player)?.(answer);
    retire(key, shared);
    for (const user of shared.users.values()) user(answer);
    return undefined;
  };
  shared.worker.then(
    (worker) => {
      worker.onmessage = ({ data }) => hear(data);
      worker.onerror = ({ message }) => hear({ player: 0, failure: message, isFatal: true });
    },
    () => retire(key, shared),
  );
  return shared;
}

/**
 * A transport to a new player, until `signal` aborts. Unless `isEager`, nothing is fetched before
 * its first request. A frame must be read before the next request, which takes its buffer back.
 * @param {Manifest} manifest @param {string} base @param {boolean} isTransparent
 * @param {AbortSignal} signal @param {boolean} [isEager] @returns {Transport}
 */
export function connect(manifest, base, isTransparent, signal, isEager = false) {
  const at = (/** @type {Resource} */ file) => ({ ...file, url: new URL(file.url, base).href });
  const bytesOf = async (/** @type {Resource | null} */ file) =>
    file ? (await download(at(file))).content : new ArrayBuffer(0);
  const player = ++lastPlayer;
  const python = manifest.python && {
    ...manifest.python,
    runtime: new URL(manifest.python.runtime, base).href,
    engine: at(manifest.python.engine),
    bundle: at(manifest.python.bundle),
  };
  const errors = manifest.errors && at(manifest.errors);
  const key = python ? `${python.engine.url} ${python.group}` : `${player}`;
  /** @type {(answer: Answer) => void} */
  let hear = () => {};
  /** @type {ArrayBuffer | undefined} */
  let spent;
  /** Until the player has been opened, it has `files`. */
  const join = () => {
    const shared = sharedWorker(key, at(manifest.worker), Boolean(python));
    shared.users.set(player, (answer) => hear(answer));
    const files = Promise.all([bytesOf(manifest.media), bytesOf(manifest.fonts)]);
    files.catch(() => null);
    return { shared, files: /** @type {typeof files | undefined} */ (files) };
  };
  let joined = isEager ? join() : undefined;
  const leave = (grace = 0) => {
    const left = joined?.shared;
    joined = undefined;
    if (!left?.users.delete(player)) return;
    left.worker.then(
      (worker) => worker.postMessage({ player }),
      () => null,
    );
    setTimeout(() => left.users.size || retire(key, left), grace);
  };
  signal.addEventListener("abort", () => leave(python ? PYTHON_GRACE : 0));

  return async (request) => {
    signal.throwIfAborted();
    joined ??= join();
    const used = joined;
    /** @type {Promise<Answer>} */
    const answered = new Promise((resolve) => {
      hear = resolve;
    });
    try {
      const [worker, files] = await Promise.all([used.shared.worker, used.files]);
      signal.throwIfAborted();
      used.files = undefined;
      /** @type {Opening | undefined} */
      const opening = files && { media: files[0], fonts: files[1], errors, isTransparent, python };
      worker.postMessage({ player, opening, request, spent }, [files ?? [], spent ?? []].flat());
      spent = undefined;
    } catch (error) {
      leave();
      throw error;
    }
    const { frame, failure, isFatal } = await answered;
    if (isFatal) leave();
    if (!frame) throw new Error(failure);
    if (!python) spent = frame;
    return frame;
  };
}
