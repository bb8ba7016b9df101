/** The page's end of a worker. The scenes of a folder share one, since each takes long to start. */
/** @import { Request } from "../../../../paint/canvas/nodes.d.ts" */
/** @import { Answer, Manifest, Opening } from "./messages.d.ts" */

/** @typedef {{worker: Worker, users: Map<number, (answer: Answer) => void>, failure?: string}} Shared */

// Milliseconds that a worker outlives its last scene, which may only be moving in the page.
const WORKER_GRACE = 5000;

/** @type {Map<string, Shared>} */
const workers = new Map();
let lastPlayer = 0;

/** @param {URL} script @returns {Shared} */
function startWorker(script) {
  // A worker must be of the page's origin, but may import from any.
  const importer = new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  const address = script.origin === location.origin ? script : URL.createObjectURL(importer);
  /** @type {Shared} */
  const shared = { worker: new Worker(address, { type: "module" }), users: new Map() };
  shared.worker.onmessage = ({ data }) => shared.users.get(data.player)?.(data);
  shared.worker.onerror = (event) => {
    shared.failure = event.message ?? `${script} cannot be loaded.`;
    for (const [player, hear] of shared.users) hear({ player, failure: shared.failure });
  };
  return shared;
}

/**
 * A transport to a new player, until `signal` aborts. Nothing is fetched before its first request.
 * @param {Manifest} manifest @param {URL} base @param {boolean} isTransparent
 * @param {AbortSignal} signal @returns {(request: Request) => Promise<ArrayBuffer>}
 */
export function connect(manifest, base, isTransparent, signal) {
  const at = (/** @type {string} */ address) => new URL(address, base).href;
  const key = `${at(manifest.engine)} ${manifest.group}`;
  const player = ++lastPlayer;
  /** @type {Opening | undefined} */
  let opening = {
    runtime: at(manifest.runtime),
    engine: at(manifest.engine),
    bundle: at(manifest.bundle),
    home: manifest.home,
    isTransparent,
  };
  signal.addEventListener("abort", () => {
    const shared = workers.get(key);
    if (!shared?.users.delete(player)) return;
    shared.worker.postMessage({ player });
    setTimeout(() => {
      if (shared.users.size || workers.get(key) !== shared) return;
      shared.worker.terminate();
      workers.delete(key);
    }, WORKER_GRACE);
  });
  return (request) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const shared = workers.get(key) ?? startWorker(new URL(manifest.worker, base));
      workers.set(key, shared);
      if (shared.failure) throw new Error(shared.failure);
      shared.users.set(player, ({ frame, failure }) =>
        frame ? resolve(frame) : reject(new Error(failure)),
      );
      shared.worker.postMessage({ player, opening, request });
      opening = undefined;
    });
}
