/** The studio's page: a player, the export form and the command, on one socket. */
/** @import { Status } from "../../../live/protocol.d.ts" */
/** @import { StudioLink, StudioNotice } from "./notices.d.ts" */
import { Player } from "../../panel/page/player.js";
import { CommandBar } from "./command.js";
import { ExportForm } from "./form.js";
import { Takes } from "./takes.js";

// Milliseconds over which frames are counted.
const COUNTING_TIME = 1000;
const SOCKET_ADDRESS = new URL("socket", location.href.replace("http", "ws"));

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The corner of the header that says how the scene is doing. */
class StatusIndicator {
  #element = part("state");
  #frames = 0;
  #since = 0;

  /** @param {string} state @param {string} text */
  show(state, text) {
    [this.#element.dataset.state, this.#element.textContent] = [state, text];
    [this.#frames, this.#since] = [0, performance.now()];
  }

  /** @param {Status} status */
  count({ error, idle, seeking, paused }) {
    const { state } = this.#element.dataset;
    const elapsed = performance.now() - this.#since;
    const rate = Math.round((1000 * ++this.#frames) / elapsed);
    if (state === "stopped") return;
    if (error) this.show("error", idle ? "Error" : "Stuck");
    else if (seeking) this.show("busy", "Seeking");
    else if (paused) this.show("paused", "Paused");
    else if (state !== "live") this.show("live", "Live");
    else if (elapsed > COUNTING_TIME) this.show("live", `${rate} fps`);
  }
}

/** @param {WebSocket} socket @param {StatusIndicator} indicator */
function openStudio(socket, indicator) {
  /** @type {(frame: ArrayBuffer) => void} */
  let onAnswer = () => {};
  /** @type {StudioLink} */
  const link = {
    tell: (message) => socket.readyState === socket.OPEN && socket.send(JSON.stringify(message)),
    frame: (request) =>
      new Promise((resolve) => {
        onAnswer = resolve;
        link.tell({ type: "frame", ...request });
      }),
  };
  let hadError = false;
  /** @param {Status} status */
  const onFrame = (status) => {
    indicator.count(status);
    if (hadError && !status.error) form.outcome.dismiss();
    hadError = status.error !== null;
  };
  const player = new Player(link, onFrame, true);
  const form = new ExportForm(link, () => player.timeline.hold(true));
  const takes = new Takes(link);
  const bar = new CommandBar(part("command"));
  part("preview").append(player.stage);
  part("preview").after(player.timeline.element);
  part("parameters").append(takes.element, player.parameters.element);
  part("export").append(form.element);

  /** @param {StudioNotice} notice */
  const hear = (notice) => {
    switch (notice.type) {
      case "studio":
        part("name").title = notice.file ?? "";
        part("osc").textContent = notice.osc && `OSC on ${notice.osc}`;
        return form.welcome(notice);
      case "form":
        return form.fill(notice.fields);
      case "export":
        return form.outcome.report(notice);
      case "mistake":
        return form.outcome.refuse(notice.message);
      case "takes":
        return takes.list(notice.names, notice.playing);
      case "commands":
        form.follow(notice);
        return bar.show(notice.lines, notice.remark);
      case "scene":
        document.title = `${notice.name} · Vivant`;
        part("name").textContent = notice.name;
        part("doc").textContent = part("doc").title = notice.doc;
        document.body.style.setProperty("--aspect", `${notice.size[0] / notice.size[1]}`);
        form.describe(notice);
    }
    return player.hear(notice);
  };
  socket.onmessage = ({ data }) =>
    typeof data === "string" ? hear(JSON.parse(data)) : onAnswer(data);
  socket.addEventListener("close", () => form.outcome.abandon());
  // Space plays and pauses, so a control that was only clicked must not keep the keys.
  window.onclick = ({ target, detail }) => {
    if (detail && target instanceof Element) target.closest("button")?.blur();
  };
  window.onkeydown = (event) => {
    if (event.key !== " " || !document.activeElement?.matches("body, [type=range]")) return;
    event.preventDefault();
    player.timeline.toggle();
  };
}

/** @param {StatusIndicator} indicator */
function showStopped(indicator) {
  indicator.show("stopped", "The studio has stopped");
  const controls = "#parameters, .form > :not(.outcome), .choice, .vv-timeline";
  for (const each of document.querySelectorAll(controls)) each.toggleAttribute("inert", true);
  // It may only have been the connection, as after a sleep. Python has kept everything.
  window.onfocus =
    window.onpageshow =
    window.ononline =
      () => {
        new WebSocket(SOCKET_ADDRESS).onopen = () => location.reload();
      };
}

const studioIndicator = new StatusIndicator();
const studioSocket = new WebSocket(SOCKET_ADDRESS);
studioSocket.binaryType = "arraybuffer";
studioSocket.onopen = () => openStudio(studioSocket, studioIndicator);
studioSocket.onclose = () => showStopped(studioIndicator);
