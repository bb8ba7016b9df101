/** The row that saves the performance as a take, and picks one to replay. */
/** @import { StudioLink } from "./notices.d.ts" */
import { iconButton, make } from "../../panel/page/elements.js";

export class Takes {
  #menu = make("select", { ariaLabel: "Input" });

  /** @param {StudioLink} link */
  constructor(link) {
    const save = iconButton("plus", "Save the take", () => link.tell({ type: "save take" }));
    const head = make("div", { className: "vv-name" }, make("label", {}, "input"), save);
    this.element = make("div", { className: "vv-field takes" }, head, this.#menu);
    this.#menu.onchange = () => link.tell({ type: "replay", name: this.#menu.value || null });
  }

  /** @param {string[]} names @param {string | null} playing */
  list(names, playing) {
    const takes = names.map((name) => make("option", { value: name }, name));
    this.#menu.replaceChildren(make("option", { value: "" }, "Live"), ...takes);
    this.#menu.value = playing ?? "";
  }
}
