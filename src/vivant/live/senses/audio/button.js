/** The button that turns a scene's sound on and off. A page styles it as `::part(sound)`. */

const SPEAKER = "M3 8v4h3l4 3.5v-11L6 8z";
const [WAVES, CROSS] = ["M13 7.5a3.5 3.5 0 0 1 0 5M15.3 5a7 7 0 0 1 0 10", "M13.5 8l4 4m0-4l-4 4"];
const BUTTON_STYLE = `
.vv-sound.vv-sound {
  position: absolute; right: 12px; bottom: 12px; width: 40px; height: 40px; padding: 10px;
  border: 0; border-radius: 50%; background: #0b0f16b3; cursor: pointer; pointer-events: auto;
  fill: none; stroke: #fff; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round;
}
.vv-sound svg { display: block; }
.vv-sound[aria-pressed="true"]:not(:hover, :focus-visible) { opacity: .45; }
`;

export class SoundButton {
  element = document.createElement("button");
  #path = document.createElementNS("http://www.w3.org/2000/svg", "path");

  /** @param {ParentNode} parent @param {() => void} onclick */
  constructor(parent, onclick) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("viewBox", "0 0 20 20");
    svg.append(this.#path);
    const labels = { type: "button", className: "vv-sound", ariaLabel: "Sound", part: "sound" };
    parent.append(Object.assign(this.element, labels, { onclick }));
    this.element.append(svg);
    const style = new CSSStyleSheet();
    style.replaceSync(BUTTON_STYLE);
    const root = parent.getRootNode();
    (root instanceof ShadowRoot ? root : document).adoptedStyleSheets.push(style);
    this.show(false);
  }

  /** @param {boolean} isOn */
  show(isOn) {
    this.element.ariaPressed = `${isOn}`;
    this.element.title = isOn ? "Turn the sound off" : "Turn the sound on";
    this.#path.setAttribute("d", SPEAKER + (isOn ? WAVES : CROSS));
  }
}
