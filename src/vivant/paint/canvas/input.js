/** Mouse, pen, fingers and keys. It only listens: clicks and scrolling carry on as they would. */
/** @import { Area, TakeEvent } from "../../live/protocol.d.ts" */

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "space", control: "ctrl" };

/**
 * Reports what happens over `canvas` until `signal` aborts. With `through`, the canvas hears
 * pointers over whatever else lies in its box, and keys wherever the focus is.
 * @param {HTMLCanvasElement} canvas @param {boolean} through
 * @param {() => Area | null} area what the canvas shows
 * @param {(event: TakeEvent) => void} send @param {AbortSignal} signal
 */
export function listen(canvas, through, area, send, signal) {
  const options = { signal, passive: true, capture: true };
  /**
   * Devices that the scene knows of, with their ids and whether they are down.
   * @type {Map<string, {id: number, down: boolean, point: Point}>}
   */
  const present = new Map();
  /**
   * Names by place on the keyboard, since Shift may change what a key says while it is down.
   * @type {Map<string, string>}
   */
  const held = new Map();
  /** @typedef {{clientX: number, clientY: number}} Point */

  /** @param {string} device */
  const leave = (device) => {
    const known = present.get(device);
    if (known) send({ type: "gone", id: known.id });
    present.delete(device);
  };

  /** @param {string} device @param {Point} point @param {boolean} down @param {boolean} isOver */
  const report = (device, point, down, isOver) => {
    const box = canvas.getBoundingClientRect();
    const x = (point.clientX - box.left) / box.width;
    const y = (point.clientY - box.top) / box.height;
    const known = present.get(device);
    const isDragging = known?.down && down;
    if (!isDragging && !(isOver && x >= 0 && x < 1 && y >= 0 && y < 1)) return leave(device);
    const shown = area();
    if (!shown) return undefined;
    const [left, top, right, bottom] = shown;
    const taken = [...present.values()].map((each) => each.id);
    let id = known?.id ?? 0;
    while (!known && taken.includes(id)) id++;
    present.set(device, { id, down, point });
    /** @type {[number, number]} */
    const at = [hundredths(left + x * (right - left)), hundredths(top + y * (bottom - top))];
    return send({ type: "pointer", id, at, down });
  };

  /** @param {Event} event */
  const isOver = (event) => through || event.composedPath().includes(canvas);

  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerup"])) {
    /** @param {PointerEvent} event */
    const onPointer = (event) => {
      if (event.pointerType === "touch") return;
      report(event.pointerType, event, event.buttons > 0, isOver(event));
    };
    window.addEventListener(type, onPointer, options);
  }
  /** @param {PointerEvent} event */
  const onOut = (event) => event.relatedTarget || leave(event.pointerType);
  window.addEventListener("pointerout", onOut, options);
  const onScroll = () => {
    for (const [device, { point, down }] of present) report(device, point, down, true);
  };
  window.addEventListener("scroll", onScroll, options);

  // A finger's pointer events stop once the page scrolls, but its touch events go on.
  /** @param {Event} event */
  const onTouch = (event) => {
    for (const touch of /** @type {TouchEvent} */ (event).changedTouches) {
      const finger = `finger ${touch.identifier}`;
      if (event.type === "touchend" || event.type === "touchcancel") leave(finger);
      else report(finger, touch, true, isOver(event));
    }
  };
  /** They go to where it landed, even once that has left the page. @param {Event} event */
  const onLanding = (event) => {
    onTouch(event);
    if (!present.size) return;
    for (const type of ["touchmove", "touchend", "touchcancel"]) {
      event.composedPath()[0].addEventListener(type, onTouch, options);
    }
  };
  window.addEventListener("touchstart", onLanding, options);

  /** @param {string} place */
  const release = (place) => {
    const name = held.get(place);
    if (name) send({ type: "key", name, down: false });
    held.delete(place);
  };
  const releaseAll = () => [...held.keys()].forEach(release);
  /** @param {KeyboardEvent} event */
  const onDown = (event) => {
    if (held.has(event.code) || !isOver(event) || isTyping(event)) return;
    const name = nameOf(event);
    held.set(event.code, name);
    send({ type: "key", name, down: true });
  };
  /** macOS tells of no key that is let go under Command. @param {KeyboardEvent} event */
  const onUp = (event) => (event.key === "Meta" ? releaseAll() : release(event.code));
  window.addEventListener("keydown", onDown, options);
  window.addEventListener("keyup", onUp, options);
  window.addEventListener("blur", releaseAll, { signal });
}

/** Finer places would only lengthen a take. @param {number} units */
function hundredths(units) {
  return Math.round(100 * units) / 100;
}

/** As in the window, a digit is itself under Shift too. @param {KeyboardEvent} event */
function nameOf({ key, code }) {
  const lower = code.startsWith("Digit") ? code.slice(-1) : key.toLowerCase();
  return KEY_NAMES[lower] ?? lower.replace(/^arrow/, "");
}

/** @param {Event} event */
function isTyping(event) {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  return target.isContentEditable || target.matches("input, textarea, select");
}
