/** The row that saves the seed and the values under a name, and brings them back. */
import { iconButton, make } from "./elements.js";

export class Presets {
  #menu = make("select", { ariaLabel: "Preset" });
  #name = make("input", { type: "text", ariaLabel: "Preset name", placeholder: "Name" });
  #save = make("button", { type: "button", className: "vv-button" }, "Save");
  #naming = make("div", { className: "vv-naming", hidden: true }, this.#name, this.#save);
  #refusal = make("p", { className: "vv-refusal", role: "alert" });
  /** @type {string[]} */
  #names = [];
  /** The one whose values show. */
  #current = "";

  /** @param {(name: string) => void} open @param {(name: string) => void} save */
  constructor(open, save) {
    const add = iconButton("plus", "Save as a preset", () => {
      this.#naming.hidden = !this.#naming.hidden;
      this.#name.focus();
    });
    const head = make("div", { className: "vv-name" }, make("label", {}, "preset"), add);
    this.element = make("div", { className: "vv-field" }, head, this.#menu);
    this.element.append(this.#naming, this.#refusal);
    this.#menu.onchange = () => {
      [this.#current, this.#refusal.textContent] = [this.#menu.value, ""];
      open(this.#current);
    };
    this.#name.oninput = () => {
      const typed = this.#name.value.trim().toLowerCase();
      const isTaken = this.#names.some((each) => each.toLowerCase() === typed);
      this.#save.textContent = isTaken ? "Replace" : "Save";
    };
    // Enter never replaces one.
    this.#name.onkeydown = ({ key }) => {
      if (key === "Enter" && this.#save.textContent === "Save") this.#save.click();
    };
    this.#save.onclick = () => {
      this.#current = this.#name.value.trim();
      [this.#naming.hidden, this.#name.value, this.#refusal.textContent] = [true, "", ""];
      this.#save.textContent = "Save";
      save(this.#current);
    };
    this.list([]);
  }

  /** @param {string[]} names */
  list(names) {
    this.#names = names;
    const none = make("option", { value: "", hidden: true }, names.length ? "Choose…" : "None yet");
    this.#menu.replaceChildren(none, ...names.map((name) => make("option", { value: name }, name)));
    this.#menu.value = names.includes(this.#current) ? this.#current : "";
    this.#menu.disabled = !names.length;
  }

  /** The values are no longer a preset's. */
  leave() {
    this.#current = this.#menu.value = "";
  }

  /** @param {string} message */
  refuse(message) {
    this.leave();
    this.#refusal.textContent = message;
  }
}
