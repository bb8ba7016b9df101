/** The export form. Python keeps what is typed in it, and every page shows that. */
/** @import { SceneNotice } from "../../panel/page/messages.d.ts" */
/** @import * as S from "./notices.d.ts" */
import { make, segments } from "../../panel/page/elements.js";
import { Outcome } from "./outcome.js";

/** @type {[string, number, number][]} */
const COMMON_SIZES = [
  ["720p", 1280, 720],
  ["1080p", 1920, 1080],
  ["4K", 3840, 2160],
  ["Square", 1080, 1080],
  ["Portrait", 1080, 1920],
];
/** Which of the Clip, Still and Sheet buttons each kind is under. */
const KIND_BUTTONS = { settings: 0, performance: 0, still: 1, sheet: 2 };

/** @param {string} label @param {(Node | string)[]} parts */
const formRow = (label, ...parts) =>
  make("div", { className: "row" }, make("span", {}, label), make("div", {}, ...parts));
/** @param {string} ariaLabel @param {string} step */
const numberBox = (ariaLabel, step) => make("input", { type: "number", min: "0", step, ariaLabel });
/** @param {string} ariaLabel */
const textBox = (ariaLabel) => make("input", { type: "text", ariaLabel, spellcheck: false });
/** @param {string} text */
const unitLabel = (text) => make("span", { className: "unit" }, text);

export class ExportForm {
  #link;
  /** @type {S.Welcome | null} */
  #studio = null;
  /** @type {S.Format[]} */
  #formats = [];
  /** @type {S.Kind} */
  #kind = "settings";
  /** What a clip is of, once the user has said. Until then Python suggests it. @type {S.Kind | null} */
  #source = null;
  #performance = { performance: 0, isPerformed: false, isMeant: false };
  /** What the scene last suggested. A box that still holds it follows the scene. */
  #suggested = { duration: "", fps: "", size: "x" };
  /** @type {[string, number, number][]} */
  #sizes = COMMON_SIZES;
  /** @type {Record<S.Box, HTMLInputElement | HTMLSelectElement>} */
  #boxes = {
    format: make("select", { ariaLabel: "Format" }),
    width: numberBox("Width", "1"),
    height: numberBox("Height", "1"),
    duration: numberBox("Length", "any"),
    fps: numberBox("Frame rate", "any"),
    blur: numberBox("Motion blur", "1"),
    sheet: textBox("Vary"),
    name: textBox("File name"),
  };
  #preset = make("select", { ariaLabel: "Size", className: "preset" });
  #loop = make("input", { type: "checkbox", role: "switch", ariaLabel: "Seamless loop" });
  #varied = make("datalist", { id: "varied" });
  #played = make("span", { className: "played" });
  #hint = make("p", { className: "hint" });
  #kinds;
  #sources;
  #rows;

  /** @param {S.StudioLink} link @param {() => void} pause */
  constructor(link, pause) {
    this.#link = link;
    const { format, width, height, duration, fps, blur, sheet, name } = this.#boxes;
    this.outcome = new Outcome(
      (replace) => link.tell({ type: "export", replace, fields: this.#fields() }),
      () => link.tell({ type: "cancel" }),
      (free) => {
        name.value = free;
      },
    );
    this.#kinds = segments("Kind", ["Clip", "Still", "Sheet"], (index) => {
      if (index) pause();
      this.#pick(index ? (index === 1 ? "still" : "sheet") : this.#clipKind());
    });
    this.#sources = segments("Clip of", ["Settings", "Performance"], (index) => {
      this.#source = index ? "performance" : "settings";
      this.#pick(this.#source);
    });
    [blur.value, sheet.value] = ["1", "seed"];
    sheet.setAttribute("list", this.#varied.id);
    this.#rows = {
      source: formRow("Clip of", this.#sources.element),
      timing: formRow("Length", duration, this.#played, unitLabel("s at"), fps, unitLabel("fps")),
      loop: formRow("Seamless loop", this.#loop),
      sheet: formRow("Vary", sheet, this.#varied),
      blur: formRow("Motion blur", blur, unitLabel("samples")),
    };
    const { source, ...others } = this.#rows;
    this.element = make(
      "div",
      { className: "form", onchange: () => this.#tell(false) },
      formRow("Kind", this.#kinds.element),
      source,
      this.#hint,
      formRow("Size", this.#preset, width, unitLabel("×"), height),
      ...Object.values(others),
      formRow("File", name, format),
      ...this.outcome.elements,
    );
    this.element.oninput = ({ target }) => target instanceof HTMLInputElement && this.#tell(true);
    // To give a length is to ask for the settings, whatever is played afterwards.
    duration.oninput = () => {
      this.#source = "settings";
    };
    this.#preset.onchange = () => {
      const [, ...size] = this.#sizes[this.#preset.selectedIndex];
      [width.value, height.value] = size.map(String);
    };
  }

  /** @param {S.Welcome} studio */
  welcome(studio) {
    this.#studio = studio;
    this.#boxes.name.title = `In ${studio.folder}`;
    this.#listFormats();
    if (studio.form) this.fill(studio.form);
  }

  /** As another page, or this one before a refresh, left it. @param {S.Fields} fields */
  fill({ kind, loop, source, ...typed }) {
    [this.#kind, this.#loop.checked, this.#source] = [kind, loop, source];
    this.#listFormats();
    for (const [name, box] of Object.entries(this.#boxes)) {
      box.value = typed[/** @type {S.Box} */ (name)];
    }
    this.#tidy();
  }

  /** @param {SceneNotice} scene */
  describe({ name, size, ownSize, length, clipLength, parameters }) {
    const [before, { width, height, duration }] = [JSON.stringify(this.#fields()), this.#boxes];
    this.#sizes = [["Scene", ...ownSize], ...COMMON_SIZES];
    const presets = this.#sizes.map(([label]) => make("option", {}, label));
    this.#preset.replaceChildren(...presets, make("option", { hidden: true }, "Custom"));
    // Most notices echo this form, and the user may be typing in it by now.
    if (`${width.value}x${height.value}` === this.#suggested.size) {
      [width.value, height.value] = size.map(String);
    }
    this.#suggested.size = ownSize.join("x");
    this.#boxes.name.value ||= name.toLowerCase();
    const varied = ["seed", "time", ...parameters.map((each) => each.name)];
    this.#varied.replaceChildren(...varied.map((value) => make("option", { value })));
    this.#suggest("duration", duration, clipLength ?? length ?? this.#studio?.seconds ?? 0);
    this.#tidy();
    if (JSON.stringify(this.#fields()) !== before) this.#tell(false);
  }

  /** @param {S.Commands} commands */
  follow(commands) {
    this.#performance = commands;
    if (!KIND_BUTTONS[this.#kind] && this.#kind !== this.#clipKind()) this.#pick(this.#clipKind());
    else this.#showPerformance();
  }

  /** @returns {S.Kind} */
  #clipKind() {
    const isPerformance = this.#performance.isMeant && !this.#loop.checked;
    return this.#source ?? (isPerformance ? "performance" : "settings");
  }

  /** @param {S.Kind} kind */
  #pick(kind) {
    this.#kind = kind;
    this.#listFormats();
    this.#tell(false);
  }

  /** @param {"duration" | "fps"} key @param {{value: string}} box @param {number} value */
  #suggest(key, box, value) {
    const text = `${value}`;
    if (box.value === this.#suggested[key] && box.value !== text) box.value = text;
    this.#suggested[key] = text;
  }

  #listFormats() {
    const [kind, box] = [this.#kind, this.#boxes.format];
    const isClip = !KIND_BUTTONS[kind];
    /** @param {S.Format} each */
    const fits = (each) =>
      each.holds.includes(isClip ? "MOTION" : kind === "sheet" ? "CONTACT_SHEET" : "STILL");
    const formats = (this.#studio?.formats ?? []).filter(fits);
    if (`${formats.map(({ name }) => name)}` === `${this.#formats.map(({ name }) => name)}`) return;
    this.#formats = formats;
    box.replaceChildren(
      ...formats.map(({ name, suffix }) => make("option", { value: suffix }, name)),
    );
    box.value = isClip ? ".mp4" : ".png";
  }

  /** Brings what follows from the boxes into line with them. */
  #tidy() {
    const [kind, rows, { format, width, height, duration, fps }] = [
      this.#kind,
      this.#rows,
      this.#boxes,
    ];
    const chosen = this.#formats.find(({ suffix }) => suffix === format.value) ?? this.#formats[0];
    const preset = this.#sizes.findIndex(
      ([, ...each]) => `${each}` === `${width.value},${height.value}`,
    );
    this.#preset.selectedIndex = preset < 0 ? this.#sizes.length : preset;
    this.#suggest("fps", fps, chosen.fps);
    this.#kinds.show(KIND_BUTTONS[kind]);
    this.#sources.show(kind === "performance" ? 1 : 0);
    rows.source.hidden = rows.timing.hidden = KIND_BUTTONS[kind] > 0;
    rows.loop.hidden = duration.hidden = kind !== "settings";
    rows.sheet.hidden = kind !== "sheet";
    rows.blur.hidden = !chosen.holds.includes("MOTION_BLUR");
    this.#played.hidden = kind !== "performance";
    const what = { settings: "", performance: "", still: "this frame as ", sheet: "a sheet as " };
    this.outcome.button.textContent = `Export ${what[kind]}${chosen.name}`;
    this.#showPerformance();
  }

  #showPerformance() {
    const { performance, isPerformed } = this.#performance;
    this.#played.textContent = `${Number(performance.toFixed(2))}`;
    const without = isPerformed ? ", without what you did" : "";
    this.#hint.textContent = {
      settings: `These values from the start${without}.`,
      performance: "What you saw since the last restart.",
      still: "The frame on screen.",
      sheet: "The scene many times over, from its settings.",
    }[this.#kind];
  }

  /** @param {boolean} isDraft */
  #tell(isDraft) {
    if (!isDraft) this.#tidy();
    this.outcome.dismiss();
    this.#link.tell({ type: "form", isDraft, fields: this.#fields() });
  }

  /** @returns {S.Fields} */
  #fields() {
    const typed = Object.entries(this.#boxes).map(([name, box]) => [name, box.value]);
    const picked = { kind: this.#kind, source: this.#source, loop: this.#loop.checked };
    return { ...Object.fromEntries(typed), ...picked };
  }
}
