/** A fitting control for each kind of parameter. */
/** @import { Control, Param, Value } from "./messages.d.ts" */
import { baseName, make, segments, slideTo } from "./elements.js";
import { scaleFor } from "./scales.js";

/** @typedef {(value: Value) => void} Setter */

// Choices whose names together have more letters than this go in a menu.
const MOST_SEGMENT_LETTERS = 20;
const MOST_SEGMENTS = 4;

/** @param {Param} param @param {Setter} set @param {(file: File) => void} upload @returns {Control} */
export function controlFor(param, set, upload) {
  switch (param.kind) {
    case "number":
      return numberControl(param, set);
    case "flag":
      return flagControl(set);
    case "choice":
      return choiceControl(param, set);
    case "color":
      return colorControl(param, set);
    case "text":
      return textControl(set);
    case "image":
      return imageControl(upload);
  }
}

/** @param {Param} param @param {Setter} set @returns {Control} */
function numberControl({ name, low, high, whole, default: usual }, set) {
  const box = make("input", { type: "number", className: "vv-number", step: whole ? "1" : "any" });
  if (low !== null) box.min = `${low}`;
  if (high !== null) box.max = `${high}`;
  box.onchange = () => set(box.value === "" ? "" : box.valueAsNumber);
  /** @param {Value} value */
  const showNumber = (value) => {
    box.value = `${value}`;
  };
  if (low === null || high === null || !(low < high)) return { parts: [box], show: showNumber };

  const scale = scaleFor(low, high, Number(usual), whole);
  const slider = make("input", { type: "range", max: `${scale.steps}`, ariaLabel: name });
  slider.oninput = () => {
    slideTo(slider, slider.valueAsNumber);
    set(scale.valueAt(slider.valueAsNumber));
  };
  return {
    parts: [box, slider],
    show(value) {
      showNumber(value);
      slider.ariaValueText = `${value}`;
      // Several positions may give one value, and arrow keys must get past them.
      const isThere = scale.valueAt(slider.valueAsNumber) === value;
      slideTo(slider, isThere ? slider.valueAsNumber : scale.positionOf(Number(value)));
    },
  };
}

/** @param {Setter} set @returns {Control} */
export function flagControl(set) {
  const toggle = make("input", { type: "checkbox", role: "switch" });
  toggle.onchange = () => set(toggle.checked);
  return {
    parts: [toggle],
    show(value) {
      toggle.checked = Boolean(value);
    },
  };
}

/** @param {Param} param @param {Setter} set @returns {Control} */
function choiceControl({ name, choices }, set) {
  const names = choices.map((choice) => `${choice ?? "None"}`);
  if (names.length <= MOST_SEGMENTS && names.join("").length <= MOST_SEGMENT_LETTERS) {
    const { element, show } = segments(name, names, (index) => set(choices[index]));
    return { parts: [element], show: (value) => show(choices.indexOf(value)) };
  }
  const menu = make("select", {}, ...names.map((each) => make("option", {}, each)));
  menu.onchange = () => set(choices[menu.selectedIndex]);
  return {
    parts: [menu],
    show(value) {
      menu.selectedIndex = choices.indexOf(value);
    },
  };
}

/** Any CSS colour can be typed. The picker keeps its alpha. @param {Param} param @param {Setter} set @returns {Control} */
function colorControl({ name }, set) {
  const box = make("input", { type: "text", className: "vv-css", spellcheck: false });
  const picker = make("input", { type: "color", ariaLabel: `Pick ${name}` });
  const swatch = make("span", { className: "vv-swatch" }, picker);
  let alpha = "";
  box.onchange = () => set(box.value);
  picker.oninput = () => set(picker.value + alpha);
  return {
    parts: [box, swatch],
    show(value) {
      box.value = `${value}`;
      swatch.style.setProperty("--color", box.value);
      const [red, green, blue, opacity] = hexChannels(box.value);
      picker.value = `#${red}${green}${blue}`;
      alpha = opacity === "ff" ? "" : opacity;
    },
  };
}

/** @param {string} color */
function hexChannels(color) {
  const ctx = new OffscreenCanvas(2, 1).getContext("2d", { willReadFrequently: true });
  if (!ctx) return [];
  ctx.fillStyle = color;
  ctx.fillRect(0, 0, 2, 1);
  // A translucent pixel loses the low bits of its colour.
  ctx.fillStyle = `rgb(from ${color} r g b / 1)`;
  ctx.fillRect(0, 0, 1, 1);
  const { data } = ctx.getImageData(0, 0, 2, 1);
  return [0, 1, 2, 7].map((index) => data[index].toString(16).padStart(2, "0"));
}

/** @param {Setter} set @returns {Control} */
function textControl(set) {
  const box = make("textarea", { rows: 1, spellcheck: false });
  box.oninput = () => set(box.value);
  return {
    parts: [box],
    show(value) {
      if (box.value !== value) box.value = `${value}`;
      box.rows = Math.min(box.value.split("\n").length, 6);
    },
  };
}

/** @param {(file: File) => void} upload @returns {Control} */
function imageControl(upload) {
  // The input lies unseen over the button, and so takes dropped files too.
  const input = make("input", { type: "file", accept: "image/*" });
  const name = make("span");
  input.onchange = () => {
    if (input.files?.[0]) upload(input.files[0]);
    input.value = "";
  };
  return {
    parts: [make("span", { className: "vv-file" }, name, input)],
    show(value) {
      name.textContent = value === null ? "Choose or drop…" : baseName(`${value}`);
      input.title = `${value ?? "Choose an image"}`;
    },
  };
}
