/** `<vivant-scene>`. docs/web.md lists its attributes. */
/** @import { SceneEvent, Status } from "../../../../paint/canvas/nodes.d.ts" */
/** @import { Sense } from "../../../../live/senses/senses.d.ts" */
/** @import { Manifest } from "./messages.d.ts" */
import { View } from "../../../../paint/canvas/view.js";
import { connect } from "./connection.js";
import { downloadJson, loadScript } from "./downloads.js";

const MANIFEST_VERSION = 4;
const REOPENING = ["src", "transparent", "overlay", "everywhere"];
// A parameter with the name of one of our attributes, or of HTML's, is set as `set-NAME`.
const RESERVED = `${REOPENING.join(" ")} alt paused seed state accesskey autocapitalize autocorrect
autofocus class contenteditable dir draggable enterkeyhint exportparts hidden id inert inputmode is
lang nonce part popover role slot spellcheck style tabindex title translate`.split(/\s/);
// Milliseconds that a scene is kept once it has left the document, since it may only be moving.
const DETACHED_GRACE = 1000;
const POSTER_PATIENCE = 3000;
const STYLE = `
:host { display: block; position: relative; aspect-ratio: 16 / 9; }
:host([hidden]) { display: none; }
:host([overlay]) { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }
canvas, img, ::slotted(*) { position: absolute; inset: 0; width: 100%; height: 100%; outline: 0; }
img:not([src]) { display: none; }
canvas { opacity: 0; }
.live canvas { opacity: 1; }
.live img, .live ::slotted(*) { visibility: hidden; opacity: 0; }
@media (prefers-reduced-motion: no-preference) {
  .live canvas { transition: opacity .2s; }
  .live img, .live ::slotted(*) { transition: opacity .15s .15s, visibility 0s .3s; }
}
`;

class VivantScene extends HTMLElement {
  #stage = document.createElement("div");
  #poster = new Image();
  #canvas = document.createElement("canvas");
  #shape = new CSSStyleSheet();
  #watcher = new MutationObserver((records) => this.#changed(records));
  #closing = new AbortController();
  /** @type {Manifest | null} */
  #manifest = null;
  /** @type {View | null} */
  #view = null;
  #isAttached = false;
  #leaving = 0;

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [style, this.#shape];
    this.#stage.role = "img";
    this.#poster.alt = "";
    this.#stage.append(this.#poster, document.createElement("slot"), this.#canvas);
    root.append(this.#stage);
  }

  /** Of the frame that shows: `t`, `seed`, `values` and so on. Null until the scene is live. */
  get status() {
    return this.#view?.status ?? null;
  }

  connectedCallback() {
    clearTimeout(this.#leaving);
    if (this.#isAttached) return;
    this.#isAttached = true;
    this.#watcher.observe(this, { attributes: true });
    this.#open();
  }

  disconnectedCallback() {
    clearTimeout(this.#leaving);
    this.#leaving = setTimeout(() => {
      this.#isAttached = false;
      this.#watcher.disconnect();
      this.#close();
    }, DETACHED_GRACE);
  }

  #close() {
    this.#closing.abort();
    this.#view?.close();
    this.#view = this.#manifest = null;
    this.#stage.className = "";
    this.#poster.removeAttribute("src");
    this.removeAttribute("state");
  }

  async #open() {
    this.#close();
    this.#closing = new AbortController();
    const { signal } = this.#closing;
    const src = this.getAttribute("src");
    this.#describe();
    if (!src) return;
    this.#become("loading");
    try {
      const base = new URL(src, document.baseURI);
      if (base.protocol === "file:") throw new Error("A scene runs only from a web server.");
      const { value: manifest, url } = await downloadJson({ url: base.href }, "no-cache");
      if (!manifest?.version || !manifest.worker) throw new Error(`${base} is not a scene.`);
      if (manifest.version !== MANIFEST_VERSION)
        throw new Error(`${base} needs its own vivant.js. Export each folder with one Vivant.`);
      signal.throwIfAborted();
      this.#start(manifest, url, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** @param {Manifest} manifest @param {string} base @param {AbortSignal} signal */
  #start(manifest, base, signal) {
    this.#manifest = manifest;
    const isOverlay = this.hasAttribute("overlay");
    const isTransparent = isOverlay || this.hasAttribute("transparent");
    const [width, height] = manifest.size;
    const fit = manifest.fit === "letterbox" ? "contain" : "cover";
    this.#shape.replaceSync(
      `:host { aspect-ratio: ${width} / ${height}; } img, canvas { object-fit: ${fit}; }`,
    );
    this.#describe();
    const settings = this.getAttributeNames().flatMap((name) => this.#eventsFor(name));
    const hasCamera = manifest.senses?.includes("camera") || "camera" in manifest.values;
    if (this.hasAttribute("camera") && !hasCamera)
      console.error("<vivant-scene>: For a camera, export the scene with --camera 0.");
    // With other values, the exported poster might cover what it should let through.
    const isWrong = isTransparent && settings.some(({ type }) => type === "set");
    const given = this.querySelector("img");
    if (!given && !isWrong) {
      const poster = nearest(manifest.posters, this.clientWidth / this.clientHeight);
      this.#poster.src = new URL(poster[isTransparent ? "clear" : "opaque"], base).href;
    }
    // The view would only ask after the page's first paint.
    const { top, bottom } = this.getBoundingClientRect();
    const isEager = !manifest.python && top < window.innerHeight && bottom > 0;
    const transport = connect(manifest, base, isTransparent, signal, isEager);
    const extensions = async (/** @type {string} */ file) => {
      const script = manifest.extensions[file];
      const url = new URL(script.url, base).href;
      return (await loadScript({ ...script, url }, (address) => import(address))).default;
    };
    // A light page lists only those that it needs, and they need not wait for the worker.
    if (isEager) for (const file in manifest.extensions) extensions(file).catch(() => null);
    // Pyodide's megabytes wait until the poster is in.
    const shown = manifest.python ? loaded(given ?? this.#poster) : Promise.resolve();
    /** @type {Sense | undefined} */
    let senses;
    /** @type {import("../../../../live/protocol.d.ts").Transport} */
    const ask = async (request) => {
      await shown;
      const sensing = !senses && manifest.extensions.senses && (await extensions("senses"));
      signal.throwIfAborted();
      if (sensing) senses = sensing(this, this.#view, manifest, base, signal);
      senses?.before?.(request);
      return transport(request);
    };
    this.#view = new View(this.#canvas, ask, {
      through: isOverlay || this.hasAttribute("everywhere"),
      stillAt: manifest.stillAt,
      events: settings,
      expectsGpu: manifest.usesGpu,
      extensions,
      onFrame: (status, request) => {
        this.#shown(status);
        senses?.after?.(status, request);
      },
      onFailure: (error) => signal.aborted || this.#fail(error),
    });
  }

  #describe() {
    const alt = this.getAttribute("alt") ?? this.#manifest?.alt ?? "";
    this.#stage.ariaLabel = alt;
    this.#stage.ariaHidden = alt ? null : "true";
  }

  /** @param {MutationRecord[]} records */
  #changed(records) {
    const names = new Set(records.map((record) => record.attributeName ?? ""));
    if (REOPENING.some((name) => names.has(name))) return this.#open();
    this.#describe();
    for (const event of [...names].flatMap((name) => this.#eventsFor(name)))
      this.#view?.send(event);
    return undefined;
  }

  /** What an attribute means, or its absence. @param {string} attribute @returns {SceneEvent[]} */
  #eventsFor(attribute) {
    /** @type {SceneEvent[]} */
    const events = [];
    const manifest = this.#manifest;
    if (!manifest) return events;
    const text = this.getAttribute(attribute);
    if (attribute === "seed") events.push({ type: "restart", seed: Number(text ?? manifest.seed) });
    if (attribute === "paused") events.push({ type: "pause", paused: text !== null });
    const isHandler = attribute.startsWith("on") && attribute in HTMLElement.prototype;
    if (RESERVED.includes(attribute) || isHandler) return events;
    const typed = attribute.replace(/^set-/, "").replaceAll("-", "_");
    const name = Object.keys(manifest.values).find((each) => each.toLowerCase() === typed);
    if (!name)
      return attribute.startsWith("set-") ? [{ type: "set", name: typed, value: text }] : [];
    const opening = manifest.values[name];
    const value = text === "" && typeof opening === "boolean" ? true : (text ?? opening);
    return [{ type: "set", name, value }];
  }

  /** @param {Status} status */
  #shown({ error, stopped }) {
    if (error && stopped) return this.#fail(new Error(error.text));
    if (error) console.error(`<vivant-scene>: ${error.text}`);
    if (this.#stage.className !== "live") this.#stage.className = "live";
    return this.#become("live");
  }

  /** The poster stays, or else the last good frame. @param {unknown} error */
  #fail(error) {
    const message = error instanceof Error ? error.message : String(error);
    if (this.getAttribute("state") !== "failed") console.error(`<vivant-scene>: ${message}`);
    this.#become("failed", message);
  }

  /** @param {"loading" | "live" | "failed"} state @param {string} [detail] */
  #become(state, detail) {
    if (this.getAttribute("state") === state) return;
    this.setAttribute("state", state);
    this.dispatchEvent(new CustomEvent(state, { detail }));
  }
}

/** @param {Manifest["posters"]} posters @param {number} ratio */
function nearest(posters, ratio) {
  const gap = (/** @type {{ratio: number}} */ each) => Math.abs(Math.log(each.ratio / ratio));
  return posters.reduce((best, each) => (gap(each) < gap(best) ? each : best));
}

/** Settles once an image has arrived, failed or been too slow. @param {HTMLImageElement} image */
function loaded(image) {
  return new Promise((resolve) => {
    if (image.complete) resolve(null);
    setTimeout(resolve, POSTER_PATIENCE);
    image.addEventListener("load", resolve, { once: true });
    image.addEventListener("error", resolve, { once: true });
  });
}

// Each exported folder has this script, and a page may use several.
if (!customElements.get("vivant-scene")) customElements.define("vivant-scene", VivantScene);
