/** The studio's page: a deck, the export form and the command, on one socket. */
/** @import { Status } from "../../../paint/canvas/nodes.d.ts" */
/** @import { Link } from "../../panel/messages.d.ts" */
/** @import { StudioNotice } from "./notices.d.ts" */
import { Deck } from "../../panel/deck.js";
import { CommandBar } from "./command.js";
import { ExportForm } from "./form.js";

// Milliseconds over which frames are counted, and for which a reload is announced.
const COUNTING_TIME = 1000;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The corner of the header that says how the scene is doing. */
class Lamp {
  #element = part("state");
  #frames = 0;
  #since = 0;

  /** @param {string} state @param {string} text */
  show(state, text) {
    [this.#element.dataset.state, this.#element.textContent] = [state, text];
    [this.#frames, this.#since] = [0, performance.now()];
  }

  /** @param {Status} status */
  count({ error, seeking, paused }) {
    const { state } = this.#element.dataset;
    const elapsed = performance.now() - this.#since;
    const rate = Math.round((1000 * ++this.#frames) / elapsed);
    if (state === "stopped") return;
    if (error) this.show("error", "Error");
    else if (seeking) this.show("busy", "Seeking");
    else if (paused) this.show("paused", "Paused");
    else if (state !== "live") this.show("live", "Live");
    else if (elapsed > COUNTING_TIME) this.show("live", `${rate} fps`);
  }
}

/** @param {WebSocket} socket */
function openStudio(socket) {
  /** @type {(frame: ArrayBuffer) => void} */
  let onAnswer = () => {};
  /** @type {Link} */
  const link = {
    tell: (message) => socket.send(JSON.stringify(message)),
    frame: (request) =>
      new Promise((resolve) => {
        onAnswer = resolve;
        link.tell({ type: "frame", ...request });
      }),
  };
  const lamp = new Lamp();
  const deck = new Deck(link, (status) => lamp.count(status));
  const form = new ExportForm(link, () => deck.timeline.settle());
  const bar = new CommandBar(part("command"));
  part("easel").append(deck.stage);
  part("easel").after(deck.timeline.element);
  part("parameters").append(deck.panel.element);
  part("export").append(form.element);

  /** @param {StudioNotice} notice */
  const hear = (notice) => {
    switch (notice.type) {
      case "studio":
        part("name").title = notice.file ?? "";
        return form.welcome(notice);
      case "export":
        return form.report(notice);
      case "mistake":
        return form.refuse(notice.message);
      case "commands":
        return bar.show(notice.lines);
      case "reloaded":
        return lamp.show("live", "Reloaded");
      case "scene":
        document.title = `${notice.name} · Vivant`;
        part("name").textContent = notice.name;
        part("doc").textContent = part("doc").title = notice.doc;
        document.body.style.setProperty("--aspect", `${notice.size[0] / notice.size[1]}`);
        form.describe(notice);
    }
    return deck.hear(notice);
  };
  socket.onmessage = ({ data }) =>
    typeof data === "string" ? hear(JSON.parse(data)) : onAnswer(data);
  socket.onclose = () => {
    lamp.show("stopped", "The studio has stopped");
    for (const each of document.querySelectorAll("aside, .vv-timeline")) {
      each.toggleAttribute("inert", true);
    }
  };
  // Once the canvas has been clicked, keys are the scene's.
  window.onkeydown = (event) => {
    if (event.key !== " " || !document.activeElement?.matches("body, [type=range]")) return;
    event.preventDefault();
    deck.timeline.toggle();
  };
}

const studioSocket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
studioSocket.binaryType = "arraybuffer";
studioSocket.onopen = () => openStudio(studioSocket);
