/** A player in a notebook's output, for anywidget. */
/** @import { Model, Reply } from "./widget.d.ts" */
import { make } from "../panel/page/elements.js";
import { Player } from "../panel/page/player.js";
import { Channel } from "./channel.js";

// Milliseconds without an answer, after which the kernel is busy or gone.
const LONGEST_WAIT = 5000;
// Milliseconds between looks for a save, while no frames are being asked for.
const POLL_INTERVAL = 1000;
const MOST_PRINTED = 10_000;
const CAPTIONS = {
  live: "",
  waiting: "Waiting for the kernel. If it has restarted, run the cell to play it.",
  offline: "Run the cell to play it.",
};

class Widget {
  #model;
  #channel;
  #player;
  #still = make("img", { className: "vv-still", alt: "" });
  #caption = make("p", { className: "vv-caption", role: "status" });
  #printed = make("pre", { className: "vv-printed" });
  #reloads = false;
  #closing = new AbortController();

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    this.#listen("change:controls", () => this.#showControls());
    // Jupyter's word that the kernel has gone or come back.
    this.#listen("comm_live_update", () => this.#reconnect("offline"));
    const onBreak = () => this.#reconnect("offline");
    this.#channel = new Channel(model, (reply) => this.#hear(reply), onBreak);
    this.#player = new Player(this.#channel);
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
    this.#channel.close();
  }

  /** @param {string} event @param {() => void} listener */
  #listen(event, listener) {
    this.#model.on(event, listener);
    this.#closing.signal.addEventListener("abort", () => this.#model.off(event, listener));
  }

  /** @param {Reply | null} reply */
  #hear(reply) {
    this.#become("live");
    if (!reply || reply.type === "frame" || reply.type === "socket") return;
    if (reply.type === "printed") return this.#print(reply.text);
    if (reply.type === "scene") {
      this.root.style.setProperty("--width", `${reply.size[0]}px`);
      this.#reloads = reply.reloads;
    }
    this.#player.hear(reply);
  }

  #poll() {
    const isLive = this.root.dataset.state === "live";
    if (isLive && performance.now() - this.#channel.askedAt > LONGEST_WAIT) this.#become("waiting");
    else if (isLive && this.#reloads && this.#player.isResting)
      this.#channel.tell({ type: "poll" });
  }

  /** A frame may have been lost with the connection. @param {"waiting" | "offline"} meanwhile */
  #reconnect(meanwhile) {
    if (this.root.dataset.state !== "offline") this.#become(meanwhile);
    this.#channel.reconnect();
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
