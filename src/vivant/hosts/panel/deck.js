/** A live scene with its timeline and its panel. The host lays out those three elements. */
/** @import { Problem, Request, SceneEvent, Status } from "../../paint/canvas/nodes.d.ts" */
/** @import { Link, Notice } from "./messages.d.ts" */
import { View } from "../../paint/canvas/view.js";
import { baseName, make } from "./elements.js";
import { Panel } from "./panel.js";
import { Timeline } from "./timeline.js";

// Bytes of an image in one message.
const PART_BYTES = 1 << 20;

export class Deck {
  #link;
  #view;
  #onFrame;
  #canvas = make("canvas", { role: "img" });
  #problem = make("div", { className: "vv-problem", role: "alert", hidden: true });
  #shownProblem = "";
  /** How many changes the user has made. */
  #changes = 0;
  /** That count when each request was made. @type {WeakMap<Request, number>} */
  #changesAt = new WeakMap();
  #uploads = Promise.resolve();

  /** @param {Link} link @param {(status: Status) => void} [onFrame] */
  constructor(link, onFrame) {
    this.#link = link;
    this.#onFrame = onFrame;
    this.stage = make("div", { className: "vv-stage" }, this.#canvas, this.#problem);
    this.timeline = new Timeline(
      (paused) => this.#send({ type: "pause", paused }),
      (t) => this.#send({ type: "seek", t }),
    );
    this.panel = new Panel({
      set: (name, value) => this.#send({ type: "set", name, value }),
      upload: (name, file) => {
        const failed = () => this.panel.refuse(name, `${file.name} could not be read.`);
        this.#uploads = this.#uploads.then(() => this.#upload(name, file)).catch(failed);
      },
      restart: (seed) => {
        const status = this.#view.status;
        this.#send({ type: "restart", seed });
        if (status?.paused) this.#send({ type: "seek", t: status.t });
      },
    });
    this.#view = new View(this.#canvas, (request) => this.#ask(request), {
      alwaysMove: true,
      events: [{ type: "pause", paused: matchMedia("(prefers-reduced-motion: reduce)").matches }],
      onFrame: (status, request) => this.#confirm(status, request),
      onFailure: () => {}, // The host knows of its own link, and says so.
    });
    link.tell({ type: "hello" });
  }

  /** @param {Notice} notice */
  hear(notice) {
    if (notice.type === "refusal") return this.panel.refuse(notice.name, notice.message);
    if (notice.type === "scene") {
      const [width, height] = notice.size;
      this.stage.style.setProperty("--aspect", `${width / height}`);
      this.#canvas.ariaLabel = notice.doc || notice.name;
      this.timeline.describe(notice);
      this.panel.describe(notice);
    }
    this.#view.wake();
  }

  close() {
    this.#view.close();
  }

  /** @param {SceneEvent} event */
  #send(event) {
    this.#changes++;
    this.#view.send(event);
  }

  /** @param {Request} request */
  #ask(request) {
    this.#changesAt.set(request, this.#changes);
    return this.#link.frame(request);
  }

  /** @param {Status} status @param {Request} request */
  #confirm(status, request) {
    // A frame asked for before the latest change would pull the controls back.
    if (this.#changesAt.get(request) === this.#changes) {
      this.timeline.confirm(status);
      this.panel.confirm(status.seed, status.values);
    }
    this.stage.classList.toggle("vv-shown", true);
    this.#report(status.error);
    this.#onFrame?.(status);
  }

  /** @param {Problem | null} problem */
  #report(problem) {
    if ((problem?.text ?? "") === this.#shownProblem) return;
    this.#shownProblem = problem?.text ?? "";
    this.#problem.hidden = !problem;
    if (!problem) return;
    const { file, line, message, code } = problem;
    const name = /ipykernel/.test(file ?? "") ? "The cell" : baseName(file ?? "");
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
