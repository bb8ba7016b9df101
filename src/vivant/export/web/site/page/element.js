/** `<vivant-scene>`. docs/web.md lists its attributes. */
/** @import { SceneEvent, Status } from "../../../../paint/canvas/nodes.d.ts" */
/** @import { Manifest } from "./messages.d.ts" */
import { View } from "../../../../paint/canvas/view.js";
import { connect } from "./connection.js";

const MANIFEST_VERSION = 1;
const REOPENING = ["src", "transparent", "overlay", "everywhere"];
// A parameter with one of these names, or that of any HTML attribute, is set as `set-NAME`.
const RESERVED = [...REOPENING, "alt", "class", "paused", "seed", "state"];
const STYLE = `
:host { display: block; position: relative; aspect-ratio: 16 / 9; }
:host([hidden]) { display: none; }
:host([overlay]) { position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none; }
canvas, img, ::slotted(*) { position: absolute; inset: 0; width: 100%; height: 100%; outline: 0; }
img:not([src]) { display: none; }
canvas { opacity: 0; }
.live canvas { opacity: 1; }
.live slot, .live img { visibility: hidden; }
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
    this.#watcher.observe(this, { attributes: true });
    this.#open();
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
    this.#close();
  }

  #close() {
    this.#closing.abort();
    this.#view?.close();
    this.#view = this.#manifest = null;
    this.#stage.className = "";
  }

  async #open() {
    this.#close();
    this.#closing = new AbortController();
    const { signal } = this.#closing;
    const src = this.getAttribute("src");
    if (!src) return;
    this.#become("loading");
    this.#describe();
    try {
      const base = new URL(src, document.baseURI);
      if (base.protocol === "file:") throw new Error("A scene runs only from a web server.");
      const response = await fetch(base, { cache: "no-cache", signal });
      if (!response.ok) throw new Error(`${base} answered ${response.status}.`);
      const manifest = await response.json();
      if (manifest.version !== MANIFEST_VERSION)
        throw new Error(`${base} needs its own vivant.js.`);
      signal.throwIfAborted();
      this.#start(manifest, new URL(response.url), signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** @param {Manifest} manifest @param {URL} base @param {AbortSignal} signal */
  #start(manifest, base, signal) {
    this.#manifest = manifest;
    const isOverlay = this.hasAttribute("overlay");
    const isTransparent = isOverlay || this.hasAttribute("transparent");
    const [width, height] = manifest.size;
    const fit = manifest.fit === "letterbox" ? "contain" : "cover";
    this.#shape.replaceSync(
      `:host { aspect-ratio: ${width} / ${height}; } img { object-fit: ${fit}; }`,
    );
    this.#describe();
    const settings = this.getAttributeNames().flatMap((name) => this.#eventsFor(name));
    // With other values, the exported poster might cover what it should let through.
    const isWrong = isTransparent && settings.some(({ type }) => type === "set");
    const given = this.querySelector("img");
    if (given || isWrong) this.#poster.removeAttribute("src");
    else this.#poster.src = new URL(manifest[isTransparent ? "clearPoster" : "poster"], base).href;
    const transport = connect(manifest, base, isTransparent, signal);
    // The runtime's megabytes wait until the poster is in.
    const shown = loaded(given ?? this.#poster);
    this.#view = new View(this.#canvas, (request) => shown.then(() => transport(request)), {
      through: isOverlay || this.hasAttribute("everywhere"),
      stillAt: manifest.stillAt,
      events: settings,
      onFrame: (status) => this.#shown(status),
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
    if (RESERVED.includes(attribute) || attribute in HTMLElement.prototype) return events;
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

/** Settles once an image has arrived or failed. @param {HTMLImageElement} image */
function loaded(image) {
  return new Promise((resolve) => {
    if (image.complete) resolve(null);
    image.addEventListener("load", resolve, { once: true });
    image.addEventListener("error", resolve, { once: true });
  });
}

// Each exported folder has this script, and a page may use several.
if (!customElements.get("vivant-scene")) customElements.define("vivant-scene", VivantScene);
