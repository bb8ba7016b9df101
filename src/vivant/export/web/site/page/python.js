/** The worker that runs scenes in Pyodide. `python/host.py` is its other half. */
/** @import { PyodideAPI } from "pyodide" */
/** @import { PyBuffer } from "pyodide/ffi" */
/** @import { Opening, Player, Python } from "./messages.d.ts" */
import { download, downloadJson, loadScript } from "./downloads.js";
import { servePlayers } from "./players.js";

const EMPTY_WASM = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

/** @type {Promise<PyodideAPI> | undefined} */
let starting;
let cannotStart = false;
/** @type {Set<string>} */
const unpacked = new Set();

/** @param {Python} python @returns {Promise<PyodideAPI>} */
async function start({ runtime, lengths, engine, home }) {
  const file = (/** @type {string} */ name) => ({ url: runtime + name, bytes: lengths[name] });
  const script = (/** @type {string} */ name) => loadScript(file(name), (url) => import(url));
  await WebAssembly.compile(EMPTY_WASM).catch(() => {
    throw new Error(`${runtime} needs 'wasm-unsafe-eval' in the page's Content Security Policy.`);
  });
  // Pyodide takes no loader, and after a failed download it only warns and waits for ever.
  /** @type {Promise<never>} */
  const failed = new Promise((_, reject) => {
    globalThis.fetch = (url) =>
      download(file(`${url}`.slice(runtime.length))).then(
        ({ content }) => new Response(content, { headers: { "content-type": "application/wasm" } }),
        (error) => new Promise(() => reject(error)),
      );
  });
  const parts = [script("pyodide.mjs"), script("pyodide.asm.mjs")];
  const loading = Promise.all([...parts, downloadJson(file("pyodide-lock.json"))]).then(
    ([{ loadPyodide }, { default: createPyodideModule }, lock]) =>
      loadPyodide({
        createPyodideModule,
        indexURL: runtime,
        packageBaseUrl: runtime,
        lockFileContents: lock.value,
        packages: ["numpy"],
        // It starts in HOME, from where a scene may name its data files.
        env: { HOME: home },
      }),
  );
  const [pyodide, { content }] = await Promise.race([
    Promise.all([loading, download(engine)]),
    failed,
  ]);
  if (!pyodide.loadedPackages.numpy) throw new Error(`NumPy from ${runtime} is damaged.`);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(content, "zip", { extractDir });
  return pyodide;
}

/** @param {Opening} opening @returns {Promise<Player>} */
async function openPlayer({ media, fonts, isTransparent, python }) {
  if (!python) throw new Error("The scene and its page are of different versions.");
  const { bundle, root } = python;
  starting ??= start(python).catch((error) => {
    cannotStart = true;
    throw error;
  });
  const [pyodide, archive] = await Promise.all([starting, unpacked.has(root) || download(bundle)]);
  if (archive !== true && !unpacked.has(root))
    pyodide.unpackArchive(archive.content, "zip", { extractDir: root });
  unpacked.add(root);
  const host = pyodide.pyimport("vivant.export.web.site.python.host");
  const answer = host.open_player(root, media, fonts, isTransparent);
  /** @type {Player} */
  const player = (request) => {
    /** @type {PyBuffer} */
    const bytes = answer(JSON.stringify(request));
    const frame = bytes.toJs().slice();
    bytes.destroy();
    return frame;
  };
  player.close = () => answer.destroy();
  return player;
}

servePlayers(openPlayer, (error) => {
  const text = error instanceof Error ? error.message : String(error);
  return { failure: text.replace(/^.*VivantError: /s, "").trim(), isFatal: cannotStart };
});
