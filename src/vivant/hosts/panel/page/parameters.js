/** The rows of parameters, with the presets and the seed. */
/** @import { Control, Param, SceneNotice, StateNotice, Value } from "./messages.d.ts" */
import { controlFor } from "./controls.js";
import { iconButton, make } from "./elements.js";
import { Presets } from "./presets.js";

/**
 * @typedef {object} Actions
 * @property {(name: string, value: Value) => void} set
 * @property {(name: string, file: File) => void} upload
 * @property {(name: string, value: number) => void} standIn
 * @property {(seed: Value) => void} restart
 * @property {(name: string) => void} openPreset
 * @property {(name: string) => void} savePreset
 */

// See `presets.py`.
const PRESETS_CONTROL = "the presets";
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

/** For the senses that only a page has. @type {Param[]} */
const STAND_INS = [
  {
    ...SEED_PARAM,
    name: "scroll",
    high: 1,
    whole: false,
    help: "Stands in for the page's scroll.",
  },
  { ...SEED_PARAM, name: "dark", kind: "flag", help: "Stands in for the visitor's preference." },
];

/** A label, a control, and room for a refusal. It shows the user's value until Python's is in. */
class Field {
  /** As Python last gave it. @type {Value | undefined} */
  value;
  #control;
  #refusal = make("p", { className: "vv-refusal", role: "alert" });
  #onShow;
  #isAhead = false;
  #unfit = "";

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

  /** @param {Value} value @param {string} [unfit] why the user's own value is not in use */
  confirm(value, unfit = "") {
    const isAnothers = value !== this.value && !this.#isAhead;
    if (unfit !== this.#unfit || isAnothers) this.#refusal.textContent = unfit;
    this.#unfit = unfit;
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

export class Parameters {
  element = make("div", { className: "vv-panel" });
  #actions;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  #seed;
  #standIns = new Map(STAND_INS.map((param) => [param.name, this.#standInFor(param)]));
  #declared = "";
  /** @type {StateNotice | null} */
  #state = null;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.presets = new Presets(actions.openPreset, actions.savePreset);
    /** @param {Value} seed */
    const restart = (seed) => {
      this.#seed.propose(seed);
      this.presets.leave();
      actions.restart(seed);
    };
    const control = controlFor(SEED_PARAM, restart, () => {});
    const roll = () => restart(1 + Math.floor(Math.random() * MOST_RANDOM_SEED));
    this.#seed = new Field("seed", "", control, iconButton("dice", "Another seed", roll));
  }

  /** @param {SceneNotice} scene */
  describe({ parameters }) {
    // Most reloads change no declaration, and must not take the focus away.
    const declared = JSON.stringify(parameters);
    if (declared === this.#declared) return;
    this.#declared = declared;
    this.#fields = new Map(parameters.map((param) => [param.name, this.#fieldFor(param)]));
    const rows = [this.presets, this.#seed, ...this.#fields.values()];
    this.element.replaceChildren(...rows.map((row) => row.element));
    if (this.#state) this.confirm(this.#state);
  }

  /** @param {StateNotice} state */
  confirm(state) {
    this.#state = state;
    this.#seed.confirm(state.seed);
    for (const [name, field] of this.#standIns) {
      if (!(name in state.standIns)) field.element.remove();
      else if (!field.element.parentNode) this.element.append(field.element);
      field.confirm(state.standIns[name] ?? 0);
    }
    for (const [name, value] of Object.entries(state.values)) {
      const unfit = Object.hasOwn(state.unfit, name) ? state.unfit[name] : "";
      this.#fields.get(name)?.confirm(value, unfit && `Your value is set aside. ${unfit}`);
    }
  }

  /** @param {string | null} name null for the seed @param {string} message */
  refuse(name, message) {
    if (name === PRESETS_CONTROL) this.presets.refuse(message);
    else (name === null ? this.#seed : this.#fields.get(name))?.refuse(message);
  }

  /** @param {Param} param */
  #standInFor(param) {
    /** @param {Value} typed */
    const set = (typed) => {
      const value = Math.min(Math.max(Number(typed), 0), 1);
      field.propose(value);
      this.#actions.standIn(param.name, value);
    };
    const field = new Field(
      param.name,
      param.help,
      controlFor(param, set, () => {}),
    );
    return field;
  }

  /** @param {Param} param */
  #fieldFor(param) {
    const label = param.name.replaceAll("_", " ");
    /** @param {Value} value */
    const set = (value) => {
      field.propose(value);
      this.presets.leave();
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
