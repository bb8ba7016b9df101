/** The export button, and how an export is going. */
/** @import { ExportNotice } from "./notices.d.ts" */
import { make } from "../../panel/page/elements.js";

/**
 * These take each other's place under the pointer, so the second half of a double click is no click.
 * @param {string} text @param {string} className @param {() => void} act
 */
function actionButton(text, className, act) {
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || act();
  return make("button", { type: "button", className, onclick }, text);
}

export class Outcome {
  #start;
  #rename;
  #bar = make("progress", { ariaLabel: "Progress" });
  #count = make("span");
  #running;
  #message = make("div", { className: "outcome", role: "status" });
  #file = "";

  /**
   * @param {(replace: boolean) => void} start @param {() => void} cancel
   * @param {(name: string) => void} rename
   */
  constructor(start, cancel, rename) {
    this.#start = start;
    this.#rename = rename;
    this.button = actionButton("Export", "primary", () => start(false));
    const progress = make("div", {}, this.#count, this.#bar);
    const stop = actionButton("Cancel", "plain", cancel);
    this.#running = make("div", { className: "running", hidden: true }, progress, stop);
    this.elements = [this.#message, this.button, this.#running];
  }

  /** The form or the scene has changed, so a question or a complaint about it no longer holds. */
  dismiss() {
    if (["ask", "refused"].includes(this.#message.dataset.tone ?? "")) this.#say("");
    this.button.hidden = !this.#running.hidden;
  }

  /** @param {string} message */
  refuse(message) {
    this.#say("refused", message);
    this.button.hidden = !this.#running.hidden;
  }

  /** The server has gone. */
  abandon() {
    if (this.#running.hidden) return;
    const message = `The studio stopped before it had finished ${this.#file}.`;
    this.report({ type: "export", file: this.#file, phase: "failed", message });
  }

  /** @param {ExportNotice} notice */
  report(notice) {
    this.#file = notice.file;
    this.#running.hidden = notice.phase !== "running";
    this.button.hidden = notice.phase === "running" || notice.phase === "taken";
    switch (notice.phase) {
      case "running": {
        const { done, total, left } = notice;
        if (total > 1) Object.assign(this.#bar, { max: total, value: done });
        else this.#bar.removeAttribute("value");
        const wait = left === null ? "" : ` · ${roughTime(left)} left`;
        this.#count.textContent = total > 1 ? `${done} of ${total} frames${wait}` : "Starting…";
        return this.#say("");
      }
      case "taken": {
        const keep = actionButton("Keep both", "primary", () => {
          this.#rename(notice.free);
          this.#start(false);
        });
        const replace = actionButton("Replace", "plain", () => this.#start(true));
        const buttons = make("div", { className: "choice" }, replace, keep);
        this.#say("ask", make("span", {}, `${notice.file} already exists.`), buttons);
        return this.#message.scrollIntoView({ block: "nearest" });
      }
      case "done": {
        const lines = [notice.path, ...notice.notes].map((line) => make("small", {}, line));
        const saved = `Saved ${notice.file}, ${roughSize(notice.bytes)}`;
        return this.#say("good", make("strong", {}, saved), ...lines);
      }
      case "cancelled":
        return this.#say("", "Cancelled. Nothing was written.");
      case "failed":
        return this.#say("failed", `${notice.file} was not made. ${notice.message}`);
    }
  }

  /** @param {string} tone @param {(Node | string)[]} content */
  #say(tone, ...content) {
    this.#message.dataset.tone = tone;
    this.#message.replaceChildren(...content);
  }
}

/** @param {number} seconds */
function roughTime(seconds) {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {number} bytes */
function roughSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
