/** A deck in a notebook's output, for anywidget. */
/** @import { Link, Notice } from "../panel/messages.d.ts" */
import { Deck } from "../panel/deck.js";
import { make } from "../panel/elements.js";

/**
 * @typedef {(Notice | {type: "frame", serial: number}) & {view: string}} Reply
 * @typedef {object} Model
 * @property {(name: "controls") => boolean} get
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (reply: Reply, buffers: DataView[]) => void) => void} on
 * @property {(event: string, listener: unknown) => void} off
 */

// Milliseconds after which a frame may have been lost with the connection. A click asks again.
const LONGEST_WAIT = 3000;
const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  /** @type {{serial: number, since: number, resolve(frame: DataView): void, reject(): void} | null} */
  let awaited = null;
  let serial = 0;
  /** @type {Link} */
  const link = {
    tell: (message) => model.send({ ...message, view }),
    frame: (request) =>
      new Promise((resolve, reject) => {
        awaited = { serial: ++serial, since: performance.now(), resolve, reject };
        link.tell({ type: "frame", serial, isLocal: IS_LOCAL, ...request });
      }),
  };
  const deck = new Deck(link);
  // Until Python answers there is nothing to show, and a hidden view asks for no frames.
  const root = make("div", { className: "vv vv-widget", hidden: true });
  root.append(deck.stage, deck.timeline.element, deck.panel.element);
  // Or else JupyterLab takes keys for its own commands.
  root.dataset.lmSuppressShortcuts = "true";
  el.append(root);

  /** @param {Reply} reply @param {DataView[]} buffers */
  const hear = (reply, buffers) => {
    if (reply.view !== view) return;
    if (reply.type === "frame") {
      if (reply.serial !== awaited?.serial) return;
      awaited.resolve(buffers[0]);
      awaited = null;
      return;
    }
    if (reply.type === "scene") {
      root.style.setProperty("--width", `${reply.size[0]}px`);
      root.hidden = false;
    }
    deck.hear(reply);
  };
  const showControls = () => {
    deck.timeline.element.hidden = deck.panel.element.hidden = !model.get("controls");
  };
  root.onpointerdown = () => {
    if (!awaited || performance.now() - awaited.since < LONGEST_WAIT) return;
    awaited.reject();
    awaited = null;
    link.tell({ type: "hello" });
  };
  showControls();
  model.on("msg:custom", hear);
  model.on("change:controls", showControls);
  return () => {
    model.off("msg:custom", hear);
    model.off("change:controls", showControls);
    deck.close();
    link.tell({ type: "close" });
  };
}

export default { render };
