/** The rows of parameters, and the seed. */
/** @import { Control, Param, SceneNotice, Value } from "./messages.d.ts" */
import { controlFor } from "./controls.js";
import { iconButton, make } from "./elements.js";

/**
 * @typedef {object} PanelActions
 * @property {(name: string, value: Value) => void} set
 * @property {(name: string, file: File) => void} upload
 * @property {(seed: Value) => void} restart
 */

// Short enough to note down.
const MOST_RANDOM_SEED = 9999;
/** @type {Param} */
const SEED_PARAM = {
  name: "seed",
  kind: "number",
  default: 0,
  low: 0,
  high: null,
  whole: true,
  choices: [],
  help: "",
};

/** A label, a control, and room for a refusal. It shows the user's value until Python's is in. */
export class Field {
  /** As Python last gave it. @type {Value | undefined} */
  value;
  #control;
  #refusal = make("p", { className: "vv-refusal", role: "alert" });
  #onShow;
  #isAhead = false;

  /**
   * @param {string} label @param {string} help @param {Control} control
   * @param {HTMLElement | null} button @param {(value: Value) => void} [onShow]
   */
  constructor(label, help, control, button = null, onShow = undefined) {
    this.#control = control;
    this.#onShow = onShow;
    const [first] = control.parts;
    const named = first.querySelector("input") ?? first;
    named.id = `vv-${Math.random().toString(36).slice(2)}`;
    const name = make("label", { htmlFor: named.id, title: help || label }, label);
    const head = make("div", { className: "vv-name" }, name, ...(button ? [button] : []));
    this.element = make("div", { className: "vv-field" }, head, ...control.parts);
    if (help) this.element.append(make("p", { className: "vv-help" }, help));
    this.element.append(this.#refusal);
  }

  /** The user has changed it. @param {Value} value */
  propose(value) {
    this.#refusal.textContent = "";
    this.#isAhead = true;
    this.#show(value);
  }

  /** @param {Value} value */
  confirm(value) {
    if (value === this.value && !this.#isAhead) return;
    [this.value, this.#isAhead] = [value, false];
    this.#show(value);
  }

  /** @param {string} message */
  refuse(message) {
    this.#refusal.textContent = message;
    if (this.value !== undefined) this.#show(this.value);
  }

  /** @param {Value} value */
  #show(value) {
    this.#control.show(value);
    this.#onShow?.(value);
  }
}

export class Panel {
  element = make("div", { className: "vv-panel" });
  #actions;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  #seed;
  #declared = "";

  /** @param {PanelActions} actions */
  constructor(actions) {
    this.#actions = actions;
    /** @param {Value} seed */
    const restart = (seed) => {
      this.#seed.propose(seed);
      actions.restart(seed);
    };
    const control = controlFor(SEED_PARAM, restart, () => {});
    const roll = () => restart(1 + Math.floor(Math.random() * MOST_RANDOM_SEED));
    this.#seed = new Field("seed", "", control, iconButton("dice", "Another seed", roll));
  }

  /** @param {SceneNotice} scene */
  describe({ parameters, seed, values }) {
    // Most reloads change no declaration, and must not take the focus away.
    const declared = JSON.stringify(parameters);
    if (declared !== this.#declared) {
      this.#declared = declared;
      this.#fields = new Map(parameters.map((param) => [param.name, this.#fieldFor(param)]));
      const fields = [this.#seed, ...this.#fields.values()];
      this.element.replaceChildren(...fields.map((field) => field.element));
    }
    this.confirm(seed, values);
  }

  /** @param {number | null} seed @param {Record<string, Value>} values */
  confirm(seed, values) {
    if (seed !== null) this.#seed.confirm(seed);
    for (const [name, value] of Object.entries(values)) this.#fields.get(name)?.confirm(value);
  }

  /** @param {string | null} name null for the seed @param {string} message */
  refuse(name, message) {
    (name === null ? this.#seed : this.#fields.get(name))?.refuse(message);
  }

  /** @param {Param} param */
  #fieldFor(param) {
    const label = param.name.replaceAll("_", " ");
    /** @param {Value} value */
    const set = (value) => {
      field.propose(value);
      this.#actions.set(param.name, value);
    };
    const control = controlFor(param, set, (file) => {
      field.propose(file.name);
      this.#actions.upload(param.name, file);
    });
    const reset = iconButton("undo", `Reset ${label}`, () => set(param.default));
    const field = new Field(label, param.help, control, reset, (value) => {
      reset.hidden = value === param.default;
    });
    return field;
  }
}
