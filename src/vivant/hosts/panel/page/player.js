/** A live scene with its timeline and its parameters. The host lays out those three elements. */
/** @import { Problem, Request, SceneEvent, Status } from "../../../live/protocol.d.ts" */
/** @import { Link, Notice } from "./messages.d.ts" */

/** @import { Sense, SoundConfig } from "../../../live/senses/senses.d.ts" */
import { openSound } from "../../../live/senses/sound.js";
import { bundledExtension } from "../../../paint/canvas/extensions/bundled.js";
import { View } from "../../../paint/canvas/view.js";
import { baseName, make } from "./elements.js";
import { Parameters } from "./parameters.js";
import { Timeline } from "./timeline.js";

// Bytes of an image in one message.
const PART_BYTES = 1 << 20;
// Milliseconds for which a note shows, and more for each of its letters.
const NOTE_TIME = 1500;
const LETTER_TIME = 70;

export class Player {
  #link;
  #view;
  #onFrame;
  #canvas = make("canvas", { role: "img" });
  #problem = make("div", { className: "vv-problem", role: "alert", hidden: true });
  #notes = make("div", { className: "vv-notes", role: "status" });
  #shownProblem = "";
  /** How many times the controls have sent events. */
  #serial = 0;
  /** That count when each request was made. @type {WeakMap<Request, number>} */
  #serialAt = new WeakMap();
  #uploads = Promise.resolve();
  #isEditor;
  /** @type {{sense: Sense, closing: AbortController, known: string} | null} */
  #sound = null;

  /**
   * @param {Link} link @param {(status: Status) => void} [onFrame]
   * @param {boolean} [isEditor] whether the whole page is about this scene
   */
  constructor(link, onFrame, isEditor = false) {
    this.#isEditor = isEditor;
    this.#link = link;
    this.#onFrame = onFrame;
    this.stage = make("div", { className: "vv-stage" }, this.#canvas, this.#notes, this.#problem);
    this.timeline = new Timeline((...events) => this.#send(...events));
    this.parameters = new Parameters({
      set: (name, value) => this.#send({ type: "set", name, value }),
      standIn: (name, value) => this.#send({ type: "sense", name, value }),
      upload: (name, file) => {
        const failed = () => this.parameters.refuse(name, `${file.name} could not be read.`);
        this.#uploads = this.#uploads.then(() => this.#upload(name, file)).catch(failed);
      },
      restart: (seed) => {
        const status = this.#view.status;
        if (status?.paused) this.#send({ type: "restart", seed }, { type: "seek", t: status.t });
        else this.#send({ type: "restart", seed });
      },
      openPreset: (name) => link.tell({ type: "open preset", name }),
      savePreset: (name) => link.tell({ type: "save preset", name }),
    });
    this.#view = new View(this.#canvas, (request) => this.#ask(request), {
      extensions: bundledExtension,
      alwaysMove: true, // It has a Play button. Reduced motion only makes it open paused.
      onFrame: (status, request) => this.#confirm(status, request),
      onFailure: () => {}, // The host knows of its own link, and says so.
    });
    // Once the canvas has been clicked, keys are the scene's, and do not scroll the page.
    this.#canvas.onkeydown = (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
      if (isPlain && /^( |Arrow.*|Page.*|Home|End)$/.test(event.key)) event.preventDefault();
    };
    this.greet();
  }

  /** Whether it shows a scene that will not change by itself. */
  get isResting() {
    return this.#view.status?.idle ?? false;
  }

  /** Asks Python for all that there is to show. */
  greet() {
    const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#link.tell({ type: "hello", reducedMotion, serial: this.#serial });
  }

  /** @param {Notice} notice */
  hear(notice) {
    switch (notice.type) {
      case "refusal":
        return this.parameters.refuse(notice.name, notice.message);
      case "presets":
        return this.parameters.presets.list(notice.names);
      case "note":
        return this.#note(notice.text);
      case "sound":
        return this.#openSound(notice.config, notice.isListening);
      case "state":
        // One that was sent before the latest change would pull the controls back.
        if (notice.serial !== this.#serial) return;
        this.parameters.confirm(notice);
        return this.timeline.showPaused(notice.paused);
      case "scene":
        this.stage.style.setProperty("--aspect", `${notice.size[0] / notice.size[1]}`);
        this.#canvas.ariaLabel = notice.doc || notice.name;
        this.timeline.describe(notice);
        this.parameters.describe(notice);
    }
    return this.#view.wake();
  }

  close() {
    this.#sound?.closing.abort();
    this.#view.close();
  }

  /** @param {SoundConfig} config @param {boolean} isListening */
  #openSound(config, isListening) {
    const known = Object.values(config.files).join();
    if (known === this.#sound?.known) return;
    this.#sound?.closing.abort();
    const closing = new AbortController();
    const sense = openSound({
      element: this.stage,
      overlay: this.stage,
      config: { ...config, isEditor: this.#isEditor },
      url: (address) => address,
      attribute: () => (isListening ? "mic" : null),
      send: (event) => this.#send(event),
      wake: () => this.#view.wake(),
      say: (text) => this.#note(text),
      signal: closing.signal,
    });
    this.#sound = { sense, closing, known };
  }

  /** @param {SceneEvent[]} events */
  #send(...events) {
    this.#link.tell({ type: "events", serial: ++this.#serial, events });
  }

  /** @param {Request} request */
  #ask(request) {
    this.#serialAt.set(request, this.#serial);
    this.#sound?.sense.before?.(request);
    return this.#link.frame(request);
  }

  /** @param {Status} status @param {Request} request */
  #confirm(status, request) {
    if (this.#serialAt.get(request) === this.#serial) this.timeline.confirm(status);
    this.stage.classList.toggle("vv-shown", true);
    this.#report(status.error);
    this.#sound?.sense.after?.(status, request);
    this.#onFrame?.(status);
  }

  /** @param {string} text */
  #note(text) {
    const note = make("p", {}, text);
    for (const each of [...this.#notes.children]) if (each.textContent === text) each.remove();
    this.#notes.append(note);
    setTimeout(() => note.remove(), NOTE_TIME + LETTER_TIME * text.length);
  }

  /** @param {Problem | null} problem */
  #report(problem) {
    if ((problem?.text ?? "") === this.#shownProblem) return;
    this.#shownProblem = problem?.text ?? "";
    this.#problem.hidden = !problem;
    if (!problem) return;
    const { file, line, message, code } = problem;
    const name = /ipykernel|__marimo__/.test(file ?? "") ? "The cell" : baseName(file ?? "");
    this.#problem.replaceChildren(
      file ? make("small", { title: file }, `${name}, line ${line}`) : "",
      make("strong", {}, message),
      code ? make("code", {}, code) : "",
    );
  }

  /** @param {string} name @param {File} file */
  async #upload(name, file) {
    const total = file.size;
    for (let offset = 0; offset === 0 || offset < total; offset += PART_BYTES) {
      const reader = new FileReader();
      await new Promise((resolve, reject) => {
        [reader.onload, reader.onerror] = [resolve, reject];
        reader.readAsDataURL(file.slice(offset, offset + PART_BYTES));
      });
      const data = `${reader.result}`.split(",")[1] ?? "";
      this.#link.tell({ type: "image", name, file: file.name, offset, total, data });
    }
  }
}
