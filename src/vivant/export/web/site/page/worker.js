/** Runs scenes in Pyodide, off the page's thread. `host.py` is its other half. */
/** @import { PyodideAPI } from "pyodide" */
/** @import { PyBuffer, PyCallable } from "pyodide/ffi" */
/** @import { Opening, Question } from "./messages.d.ts" */

/** @type {Promise<PyodideAPI> | undefined} */
let starting;
/** @type {Map<string, Promise<void>>} */
const unpacked = new Map();
/** @type {Map<number, Promise<PyCallable>>} */
const players = new Map();

/** @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}.`);
  return response.arrayBuffer();
}

/** @param {Opening} opening @returns {Promise<PyodideAPI>} */
async function start({ runtime, engine, home }) {
  const loading = import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) =>
    // Pyodide starts in HOME, from where a scene may name its data files.
    loadPyodide({ indexURL: runtime, packages: ["numpy"], env: { HOME: home } }),
  );
  const [pyodide, archive] = await Promise.all([loading, download(engine)]);
  // Pyodide only logs a package that it could not fetch.
  if (!pyodide.loadedPackages.numpy) throw new Error(`NumPy cannot be loaded from ${runtime}.`);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(archive, "zip", { extractDir });
  return pyodide;
}

/** @param {Opening} opening @returns {Promise<PyCallable>} */
async function openPlayer(opening) {
  const { bundle, home, isTransparent } = opening;
  starting ??= start(opening);
  if (!unpacked.has(home)) {
    const unpacking = Promise.all([starting, download(bundle)]).then(([pyodide, archive]) =>
      pyodide.unpackArchive(archive, "zip", { extractDir: home }),
    );
    unpacked.set(home, unpacking);
  }
  await unpacked.get(home);
  return (await starting).pyimport("vivant.export.web.site.host").open_scene(home, isTransparent);
}

addEventListener("message", async (/** @type {MessageEvent<Question>} */ { data }) => {
  const { player, opening, request } = data;
  try {
    if (opening) players.set(player, openPlayer(opening));
    const answer = await players.get(player);
    if (!request) {
      players.delete(player);
      answer?.destroy();
    } else if (answer) {
      /** @type {PyBuffer} */
      const bytes = answer(JSON.stringify(request));
      const frame = bytes.toJs().buffer;
      bytes.destroy();
      postMessage({ player, frame }, { transfer: [frame] });
    }
  } catch (error) {
    const text = error instanceof Error ? error.message : String(error);
    postMessage({ player, failure: text.split("VivantError: ").at(-1)?.trim() });
  }
});

// Where its WebAssembly cannot start, Pyodide only warns, and then waits for ever.
const warn = console.warn;
console.warn = (...words) => {
  warn(...words);
  if (!String(words[0]).startsWith("wasm instantiation failed")) return;
  const failure = "Python's WebAssembly cannot start. Is .wasm served as application/wasm?";
  for (const player of players.keys()) postMessage({ player, failure });
};
