/** Making elements. Text goes in as text, and never as markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Outlines on a grid of 20.
const ICON_PATHS = {
  play: "M6.5 4.5v11l9-5.5z",
  pause: "M6 4.5h1.5v11H6zM12.5 4.5H14v11h-1.5z",
  rewind: "M5 5v10M15 5v10l-7-5z",
  undo: "M4 4v4h4M4.4 8a6 6 0 1 1-.2 3.5",
  dice: "M6 3h8a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V6a3 3 0 0 1 3-3zM7 7h.1M13 7h.1M10 10h.1M7 13h.1M13 13h.1",
  copy: "M8 7h7a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1zM4 12V5a1 1 0 0 1 1-1h7",
  plus: "M10 4.5v11M4.5 10h11",
  tick: "M4.5 10.5l3.5 3.5 7.5-8",
};

/** @param {keyof typeof ICON_PATHS} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  const button = make("button", { type: "button", className: "vv-icon", onclick });
  showIcon(button, name, label);
  return button;
}

/** @param {HTMLElement} button @param {keyof typeof ICON_PATHS} name @param {string} label */
export function showIcon(button, name, label) {
  if (button.dataset.icon === name) return;
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 20 20");
  path.setAttribute("d", ICON_PATHS[name]);
  svg.append(path);
  button.replaceChildren(svg);
  [button.dataset.icon, button.title, button.ariaLabel] = [name, label, label];
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label @param {string[]} names @param {(index: number) => void} onPick
 */
export function segments(label, names, onPick) {
  const element = make("div", { className: "vv-segments", role: "group", ariaLabel: label });
  /** @param {number} picked */
  const show = (picked) => {
    for (const [index, button] of buttons.entries()) button.ariaPressed = `${index === picked}`;
  };
  const buttons = names.map((name, index) => {
    const onclick = () => {
      show(index);
      onPick(index);
    };
    return make("button", { type: "button", onclick }, name);
  });
  element.append(...buttons);
  return { element, show };
}

/** Moves a slider, and the filled part of its track. @param {HTMLInputElement} slider @param {number} position */
export function slideTo(slider, position) {
  slider.valueAsNumber = position;
  slider.style.setProperty("--filled", `${slider.valueAsNumber / Number(slider.max)}`);
}

/** The last part of a path, on any system. @param {string} path */
export function baseName(path) {
  return path.replace(/^.*[\\/]/, "");
}
