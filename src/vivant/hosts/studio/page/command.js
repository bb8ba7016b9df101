/** The command that repeats the current settings. */
import { iconButton, make, segments, showIcon } from "../../panel/page/elements.js";

const COMMAND_VERBS = ["render", "play", "studio"];

export class CommandBar {
  /** @type {Record<string, string>} */
  #lines = {};
  #renderRemark = "";
  #verb = COMMAND_VERBS[0];
  #code = make("code");
  #remark = make("small");
  #copy = iconButton("copy", "Copy the command", async () => {
    await navigator.clipboard.writeText(this.#lines[this.#verb]);
    showIcon(this.#copy, "tick", "Copied");
  });

  /** @param {HTMLElement} holder */
  constructor(holder) {
    const verbs = segments("Command", COMMAND_VERBS, (index) => {
      this.#verb = COMMAND_VERBS[index];
      this.show(this.#lines, this.#renderRemark);
    });
    verbs.show(0);
    holder.append(verbs.element, make("div", {}, this.#code, this.#remark), this.#copy);
  }

  /** @param {Record<string, string>} lines @param {string} remark on the `render` command */
  show(lines, remark) {
    [this.#lines, this.#renderRemark] = [lines, remark];
    this.#remark.textContent = this.#remark.title = this.#verb === "render" ? remark : "";
    // In pieces, so that a line breaks between flags and not at their hyphens.
    const pieces = (lines[this.#verb] ?? "").split(/(?<= )(?=--?[a-z])/);
    this.#code.replaceChildren(...pieces.map((piece) => make("span", {}, piece)));
    showIcon(this.#copy, "copy", "Copy the command");
  }
}
