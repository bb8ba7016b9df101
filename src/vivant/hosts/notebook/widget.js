/** A player in a notebook's output, for anywidget. */
/** @import { Link, Notice } from "../panel/page/messages.d.ts" */
import { make } from "../panel/page/elements.js";
import { Player } from "../panel/page/player.js";

/**
 * @typedef {{type: "frame", serial: number} | {type: "printed", text: string}} OwnNotice
 * @typedef {(Notice | OwnNotice) & {view: string}} Reply
 * @typedef {{controls: boolean, _still: string, _size: [number, number]}} Traits
 * @typedef {object} Model
 * @property {<Name extends keyof Traits>(name: Name) => Traits[Name]} get
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (reply: Reply, buffers: DataView[]) => void) => void} on
 * @property {(event: string, listener: unknown) => void} off
 */

// Milliseconds without an answer, after which the kernel is busy or gone.
const LONGEST_WAIT = 5000;
// Milliseconds between looks for a save, while no frames are being asked for.
const POLL_INTERVAL = 1000;
const MOST_PRINTED = 10_000;
const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
const CAPTIONS = {
  live: "",
  waiting: "Waiting for the kernel. If it has restarted, run the cell to play it.",
  offline: "Run the cell to play it.",
};

class Widget {
  #model;
  #view = Math.random().toString(36).slice(2);
  #player;
  #still = make("img", { className: "vv-still", alt: "" });
  #caption = make("p", { className: "vv-caption", role: "status" });
  #printed = make("pre", { className: "vv-printed" });
  /** @type {{serial: number, resolve(frame: DataView): void, reject(): void} | null} */
  #awaited = null;
  #serial = 0;
  /** When the oldest message with no answer yet was sent. */
  #askedAt = Infinity;
  #reloads = false;
  #closing = new AbortController();

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    this.#listen("msg:custom", (reply, buffers) => this.#hear(reply, buffers));
    this.#listen("change:controls", () => this.#showControls());
    // Jupyter's word that the kernel has gone or come back.
    this.#listen("comm_live_update", () => this.#reconnect("offline"));
    /** @type {Link} */
    const link = { tell: (message) => this.#tell(message), frame: (request) => this.#ask(request) };
    this.#player = new Player(link);
    const { stage, timeline, parameters } = this.#player;
    this.root = make("div", { className: "vv vv-widget" }, this.#still, stage, timeline.element);
    this.root.append(parameters.element, this.#caption, this.#printed);
    this.root.style.setProperty("--width", `${model.get("_size")[0]}px`);
    this.root.onpointerdown = () =>
      this.root.dataset.state === "live" || this.#reconnect("waiting");
    keepKeys(this.root, stage);
    this.#become("offline");
    this.#showControls();
    const timer = setInterval(() => this.#poll(), POLL_INTERVAL);
    this.#closing.signal.addEventListener("abort", () => clearInterval(timer));
  }

  close() {
    this.#closing.abort();
    this.#player.close();
    this.#tell({ type: "close" });
  }

  /** @param {string} event @param {(reply: Reply, buffers: DataView[]) => void} listener */
  #listen(event, listener) {
    this.#model.on(event, listener);
    this.#closing.signal.addEventListener("abort", () => this.#model.off(event, listener));
  }

  /** @param {{type: string} & object} message */
  #tell(message) {
    const isAnswered = ["frame", "events", "hello"].includes(message.type);
    if (isAnswered) this.#askedAt = Math.min(this.#askedAt, performance.now());
    try {
      this.#model.send({ ...message, view: this.#view });
    } catch {
      // Jupyter throws once the kernel is dead. No answer comes, and the caption says so.
    }
  }

  /** @param {object} request @returns {Promise<DataView>} */
  #ask(request) {
    return new Promise((resolve, reject) => {
      this.#awaited = { serial: ++this.#serial, resolve, reject };
      const message = { type: "frame", serial: this.#serial, isLocal: IS_LOCAL, ...request };
      this.#tell(message);
    });
  }

  /** @param {Reply} reply @param {DataView[]} buffers */
  #hear(reply, buffers) {
    if (reply.view !== this.#view) return;
    this.#askedAt = Infinity;
    this.#become("live");
    if (reply.type === "printed") return this.#print(reply.text);
    if (reply.type === "frame") {
      if (reply.serial === this.#awaited?.serial) this.#awaited.resolve(buffers[0]);
      return;
    }
    if (reply.type === "scene") {
      this.root.style.setProperty("--width", `${reply.size[0]}px`);
      this.#reloads = reply.reloads;
    }
    this.#player.hear(reply);
  }

  #poll() {
    const isLive = this.root.dataset.state === "live";
    if (isLive && performance.now() - this.#askedAt > LONGEST_WAIT) this.#become("waiting");
    else if (isLive && this.#reloads && this.#player.isResting) this.#tell({ type: "poll" });
  }

  /** A frame may have been lost with the connection. @param {"waiting" | "offline"} meanwhile */
  #reconnect(meanwhile) {
    if (this.root.dataset.state !== "offline") this.#become(meanwhile);
    this.#awaited?.reject();
    this.#awaited = null;
    this.#player.greet();
  }

  /** @param {keyof typeof CAPTIONS} state */
  #become(state) {
    if (this.root.dataset.state === state) return;
    this.root.dataset.state = state;
    this.#caption.textContent = CAPTIONS[state];
    if (state === "offline") this.#still.src = this.#model.get("_still");
    const { timeline, parameters } = this.#player;
    timeline.element.inert = parameters.element.inert = state !== "live";
  }

  #showControls() {
    const { timeline, parameters } = this.#player;
    timeline.element.hidden = parameters.element.hidden = !this.#model.get("controls");
  }

  /** @param {string} text */
  #print(text) {
    const printed = this.#printed;
    printed.textContent = (printed.textContent + text).slice(-MOST_PRINTED);
    printed.scrollTop = printed.scrollHeight;
  }
}

/**
 * Keeps the notebook from taking a scene's keys for its own commands, such as deleting the cell.
 * It still gets those under Ctrl or Command, and Shift-Enter.
 * @param {HTMLElement} root @param {HTMLElement} stage
 */
function keepKeys(root, stage) {
  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter")) return;
    event.stopPropagation();
  });
  // JupyterLab answers a press in an output by moving the focus to its cell.
  const focus = () => stage.querySelector("canvas")?.focus({ preventScroll: true });
  stage.addEventListener("click", focus);
}

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  const widget = new Widget(model);
  el.style.minWidth = "0"; // So that a box too narrow for it shrinks it.
  el.append(widget.root);
  return () => widget.close();
}

export default { render };
