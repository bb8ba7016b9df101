/** The export form, and how an export is going. */
/** @import { Link, SceneNotice } from "../../panel/messages.d.ts" */
/** @import { ExportNotice, Format, Welcome } from "./notices.d.ts" */
import { make, segments } from "../../panel/elements.js";

const FIRST_FORMATS = { clip: ".mp4", still: ".png" };
/** @type {[string, number, number][]} */
const COMMON_SIZES = [
  ["720p", 1280, 720],
  ["1080p", 1920, 1080],
  ["4K", 3840, 2160],
  ["Square", 1080, 1080],
  ["Portrait", 1080, 1920],
];

/** @param {string} label @param {(Node | string)[]} parts */
const formRow = (label, ...parts) =>
  make("div", { className: "row" }, make("span", {}, label), make("div", {}, ...parts));
/** @param {string} ariaLabel @param {string} step */
const numberBox = (ariaLabel, step) => make("input", { type: "number", min: "0", step, ariaLabel });
/** @param {string} text */
const unitLabel = (text) => make("span", { className: "unit" }, text);
/** @param {string} text @param {string} className @param {(event: MouseEvent) => void} onclick */
const textButton = (text, className, onclick) =>
  make("button", { type: "button", className, onclick }, text);

export class ExportForm {
  #link;
  #settle;
  /** @type {Welcome | null} */
  #studio = null;
  /** @type {Format[]} */
  #formats = [];
  #isStill = false;
  /** What the scene last suggested. A box that still holds it follows the scene. */
  #suggested = { duration: "", fps: "" };
  /** @type {[string, number, number][]} */
  #sizes = COMMON_SIZES;
  #format = make("select", { ariaLabel: "Format" });
  #preset = make("select", { ariaLabel: "Size", className: "preset" });
  #width = numberBox("Width", "1");
  #height = numberBox("Height", "1");
  #duration = numberBox("Length", "any");
  #fps = numberBox("Frame rate", "any");
  #loop = make("input", { type: "checkbox", role: "switch", ariaLabel: "Seamless loop" });
  #name = make("input", { type: "text", ariaLabel: "File name", spellcheck: false });
  #suffix = unitLabel("");
  #timing = [
    formRow("Length", this.#duration, unitLabel("s at"), this.#fps, unitLabel("fps")),
    formRow("Seamless loop", this.#loop),
  ];
  #start = textButton("Export", "primary", () => this.#export(false));
  #bar = make("progress", { ariaLabel: "Progress" });
  #count = make("span");
  #running = make(
    "div",
    { className: "running", hidden: true },
    make("div", {}, this.#count, this.#bar),
    textButton("Cancel", "plain", () => this.#link.tell({ type: "cancel" })),
  );
  #outcome = make("div", { className: "outcome", role: "status" });

  /** @param {Link} link @param {() => number} settle pauses on a frame, and gives its time */
  constructor(link, settle) {
    this.#link = link;
    this.#settle = settle;
    const kinds = segments("Kind", ["Clip", "Still"], (index) => {
      this.#isStill = index === 1;
      if (this.#isStill) settle();
      this.#listFormats();
      this.#tell();
    });
    kinds.show(0);
    this.element = make(
      "div",
      { className: "form", onchange: () => this.#tell() },
      formRow("Format", kinds.element, this.#format),
      formRow("Size", this.#preset, this.#width, unitLabel("×"), this.#height),
      ...this.#timing,
      formRow("Name", this.#name, this.#suffix),
      this.#outcome,
      this.#start,
      this.#running,
    );
    this.#preset.onchange = () => {
      const [, width, height] = this.#sizes[this.#preset.selectedIndex];
      [this.#width.valueAsNumber, this.#height.valueAsNumber] = [width, height];
    };
  }

  /** @param {Welcome} studio */
  welcome(studio) {
    this.#studio = studio;
    this.#name.title = `In ${studio.folder}`;
    this.#listFormats();
  }

  /** @param {SceneNotice} scene */
  describe({ name, size, ownSize, length }) {
    const before = JSON.stringify(this.#filled());
    // Most notices echo this form, and the user may be typing in it by now.
    if (`${this.#sizes[0]}` !== `${["Scene", ...ownSize]}`) {
      this.#sizes = [["Scene", ...ownSize], ...COMMON_SIZES];
      const presets = this.#sizes.map(([label]) => make("option", {}, label));
      this.#preset.replaceChildren(...presets, make("option", { hidden: true }, "Custom"));
      [this.#width.valueAsNumber, this.#height.valueAsNumber] = size;
      this.#name.value ||= name.toLowerCase();
      this.#tidy();
    }
    this.#suggest("duration", this.#duration, length ?? this.#studio?.seconds ?? 0);
    if (JSON.stringify(this.#filled()) !== before) this.#tell();
  }

  /** @param {string} message */
  refuse(message) {
    this.#say("bad", message);
  }

  /** @param {ExportNotice} notice */
  report(notice) {
    const { file } = notice;
    this.#running.hidden = notice.phase !== "running";
    this.#start.hidden = notice.phase === "running" || notice.phase === "taken";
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
        const keep = textButton("Keep both", "primary", () => {
          this.#name.value = notice.free;
          this.#export(false);
        });
        // It appears under the pointer, where the second half of a double click would land.
        const replace = textButton("Replace", "plain", ({ detail }) => {
          if (detail <= 1) this.#export(true);
        });
        const buttons = make("div", { className: "choice" }, replace, keep);
        return this.#say("ask", make("span", {}, `${file} already exists.`), buttons);
      }
      case "done": {
        const lines = [notice.path, ...notice.notes].map((line) => make("small", {}, line));
        const saved = `Saved ${file}, ${roughSize(notice.bytes)}`;
        return this.#say("good", make("strong", {}, saved), ...lines);
      }
      case "cancelled":
        return this.#say("", "Cancelled. Nothing was written.");
      case "failed":
        return this.#say("bad", notice.message);
    }
  }

  /** @param {string} tone @param {(Node | string)[]} content */
  #say(tone, ...content) {
    this.#outcome.dataset.tone = tone;
    this.#outcome.replaceChildren(...content);
  }

  /** @param {"duration" | "fps"} key @param {HTMLInputElement} box @param {number} value */
  #suggest(key, box, value) {
    const text = `${value}`;
    if (box.value === this.#suggested[key] && box.value !== text) box.value = text;
    this.#suggested[key] = text;
  }

  #listFormats() {
    const all = this.#studio?.formats ?? [];
    this.#formats = all.filter((each) => (this.#isStill ? each.still : each.moves));
    const options = this.#formats.map(({ name, suffix }) =>
      make("option", { value: suffix }, name),
    );
    this.#format.replaceChildren(...options);
    this.#format.value = FIRST_FORMATS[this.#isStill ? "still" : "clip"];
  }

  /** Brings what follows from the boxes into line with them. */
  #tidy() {
    const format = this.#formats[this.#format.selectedIndex];
    const size = `${this.#width.value},${this.#height.value}`;
    const preset = this.#sizes.findIndex(([, ...each]) => `${each}` === size);
    this.#preset.selectedIndex = preset < 0 ? this.#sizes.length : preset;
    this.#suggest("fps", this.#fps, format.fps);
    this.#suffix.textContent = format.suffix;
    this.#start.textContent = `Export ${this.#isStill ? "this frame as " : ""}${format.name}`;
    for (const row of this.#timing) row.hidden = this.#isStill;
  }

  #tell() {
    this.#tidy();
    this.#say("");
    this.#start.hidden = !this.#running.hidden;
    this.#link.tell({ type: "form", ...this.#filled() });
  }

  /** @param {boolean} replace */
  #export(replace) {
    const t = this.#isStill ? this.#settle() : 0;
    this.#link.tell({ type: "export", replace, t, ...this.#filled() });
  }

  #filled() {
    return {
      name: this.#name.value,
      format: this.#format.value,
      size: [this.#width.valueAsNumber, this.#height.valueAsNumber],
      still: this.#isStill,
      duration: this.#duration.valueAsNumber,
      fps: this.#fps.valueAsNumber,
      loop: this.#loop.checked,
    };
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
