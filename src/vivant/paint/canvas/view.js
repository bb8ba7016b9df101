/** A live scene on a canvas. It asks for one frame at a time, so no backlog can build up. */
/** @import * as P from "../../live/protocol.d.ts" */
/** @import { LoadExtension } from "./extensions/extensions.d.ts" */
/** @import { Frame } from "./nodes.d.ts" */
/** @import { UseGpu } from "./painter/painter.js" */
import { listen } from "./input.js";
import { Painter } from "./painter/painter.js";
import { lacksGpu } from "./painter/webgl/context.js";
import { Unpacker } from "./unpack.js";

/**
 * @typedef {object} ViewOptions
 * @property {(status: P.Status, request: P.Request) => void} [onFrame] after an answer is painted
 * @property {(error: unknown) => void} [onFailure] the transport failed: it rests until `wake`
 * @property {boolean} [through] hear pointers and keys even where the canvas is not their target
 * @property {boolean} [alwaysMove] play under reduced motion too
 * @property {number} [stillAt] the time to show under reduced motion, in seconds
 * @property {P.SceneEvent[]} [events] to send with the first request
 * @property {UseGpu} [gpu]
 * @property {boolean} [expectsGpu] the scene has crowds, meshes or fields
 * @property {LoadExtension} extensions
 */

// The largest canvas that phones allow.
const MOST_PIXELS = 4096 * 4096;
const LONGEST_CANVAS = 16384;
// Milliseconds. Feedback paints all its pixels at every step, so past this it slows down, and does
// not get ever more steps to a frame.
const PAINTING_BUDGET = 25;

export class View {
  /** Of the frame that shows. @type {P.Status | null} */
  status = null;
  #canvas;
  #transport;
  #options;
  #painter;
  #unpacker;
  #closing = new AbortController();
  /** @type {P.SceneEvent[]} */
  #events = [{ type: "repaint" }];
  /** @type {[number, number]} */
  #size = [0, 0];
  /** Not yet painted: two at most. @type {{frame: Frame, request: P.Request}[]} */
  #arrived = [];
  #isAsking = false;
  /** Whether the display has refreshed since the open request was made. */
  #isLate = false;
  #isWanted = true;
  #isOnScreen = false;
  #booked = 0;
  /** Milliseconds that the scene's clock leaves out. */
  #skipped = 0;
  /** Either of these holds the scene still. */
  #holds = { paused: false, reducedMotion: false };

  /**
   * The canvas must get its size from CSS.
   * @param {HTMLCanvasElement} canvas @param {P.Transport} transport @param {ViewOptions} options
   */
  constructor(canvas, transport, options) {
    this.#canvas = canvas;
    this.#transport = transport;
    this.#options = options;
    this.#painter = new Painter(canvas, options.gpu);
    this.#unpacker = new Unpacker(options.extensions);
    const { signal } = this.#closing;
    // It takes keys once clicked, but is no stop for the Tab key.
    if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = -1;
    const area = () => this.status?.area ?? null;
    listen(canvas, options.through ?? false, area, (event) => this.#touch(event), signal);
    this.#watchLayout(signal);
    document.addEventListener("visibilitychange", () => this.#book(), { signal });
    canvas.addEventListener("contextrestored", () => this.send({ type: "repaint" }), { signal });
    for (const event of options.events ?? []) this.send(event);
    if (options.alwaysMove) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    const obey = () => {
      this.#holds.reducedMotion = calm.matches;
      this.send({ type: "pause", paused: this.#holds.paused });
    };
    calm.addEventListener("change", obey, { signal });
    if (calm.matches) {
      obey();
      this.send({ type: "seek", t: options.stillAt ?? 0 });
    }
  }

  /** Queues an event for the next request. @param {P.SceneEvent} event */
  send(event) {
    if (event.type === "pause") this.#holds.paused = event.paused;
    const index = this.#events.findLastIndex((each) => subjectOf(each) === subjectOf(event));
    if (index >= 0 && outdates(event, this.#events[index])) this.#events.splice(index, 1);
    const isHeld = event.type === "pause" && this.#holds.reducedMotion;
    this.#events.push(isHeld ? { type: "pause", paused: true } : event);
    this.wake();
  }

  /** Asks for a frame even if the scene was idle, as after a change on Python's side. */
  wake() {
    this.#isWanted = true;
    this.#book();
  }

  close() {
    this.#closing.abort();
    cancelAnimationFrame(this.#booked);
    this.#unpacker.close();
  }

  /**
   * Only what ends a press or a visit is kept for a scene that is not running.
   * @param {P.SceneEvent} event
   */
  #touch(event) {
    const isRunning = this.#isOnScreen && this.status && !this.status.idle;
    const isEnding = event.type === "gone" || (event.type === "key" && !event.down);
    if (isRunning || isEnding) this.send(event);
  }

  /** @param {AbortSignal} signal */
  #watchLayout(signal) {
    const canvas = this.#canvas;
    const sizes = new ResizeObserver(([{ contentRect, devicePixelContentBoxSize }]) => {
      const [width, height] = [contentRect.width, contentRect.height];
      const exact = devicePixelContentBoxSize?.[0];
      // Device emulation reports CSS pixels here.
      const isExact = exact && Math.abs(exact.inlineSize - width * devicePixelRatio) <= 1;
      if (isExact) this.#resize(exact.inlineSize, exact.blockSize);
      else this.#resize(width * devicePixelRatio, height * devicePixelRatio);
    });
    const measure = () => {
      sizes.disconnect();
      sizes.observe(canvas);
      const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      ratio.addEventListener("change", measure, { signal, once: true });
    };
    measure();
    const sight = new IntersectionObserver((entries) => {
      this.#isOnScreen = entries[entries.length - 1].isIntersecting;
      this.#book();
    });
    sight.observe(canvas);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      sight.disconnect();
    });
  }

  /** @param {number} width @param {number} height */
  #resize(width, height) {
    const room = Math.sqrt(MOST_PIXELS / (width * height));
    const k = Math.min(1, room, LONGEST_CANVAS / Math.max(width, height));
    const round = k < 1 ? Math.floor : Math.round;
    this.#size = [round(k * width), round(k * height)];
    this.wake();
  }

  get #canAsk() {
    const shows = this.#isOnScreen && !document.hidden && Math.min(...this.#size) > 0;
    return shows && this.#isWanted && !this.#isAsking && !this.#closing.signal.aborted;
  }

  #book() {
    const isDue = this.#arrived.length || this.#canAsk || (this.#isAsking && !this.#isLate);
    if (this.#booked || this.#closing.signal.aborted || !isDue) return;
    this.#booked = requestAnimationFrame((now) => this.#tick(now));
  }

  /** Python makes the next frame while this one is painted. @param {number} now milliseconds */
  #tick(now) {
    this.#booked = 0;
    const arrived = this.#arrived.shift();
    this.#isLate = this.#isAsking;
    if (this.#canAsk && !this.#arrived.length) this.#ask(now);
    this.#book();
    if (arrived) this.#show(arrived.frame, arrived.request);
  }

  /** @param {Frame} frame @param {P.Request} request */
  #show(frame, request) {
    const [canvas, size] = [this.#canvas, request.size];
    if (frame.plan && (canvas.width !== size[0] || canvas.height !== size[1])) {
      [canvas.width, canvas.height] = size;
    }
    const start = performance.now();
    this.#painter.paint(frame);
    if (frame.kept?.steps[0]?.drawings.length)
      this.#skipped += Math.max(performance.now() - start - PAINTING_BUDGET, 0);
    this.status = frame.status;
    this.#options.onFrame?.(frame.status, request);
  }

  /** @param {number} now milliseconds */
  async #ask(now) {
    const request = {
      now: (now - this.#skipped) / 1000,
      size: this.#size,
      events: this.#events.splice(0),
    };
    [this.#isAsking, this.#isWanted, this.#isLate] = [true, false, false];
    try {
      const answer = this.#transport(request);
      // The first frame need not wait for a context too.
      if (!this.status && this.#options.expectsGpu) setTimeout(lacksGpu);
      const message = await answer;
      if (this.#closing.signal.aborted) return;
      const frame = await this.#unpacker.read(message);
      // The first has no other to keep time with, and is painted before the next is begun.
      if (this.status) this.#arrived.push({ frame, request });
      else this.#show(frame, request);
      this.#isWanted ||= !frame.status.idle;
    } catch (error) {
      this.#events.unshift({ type: "repaint" });
      this.#isWanted = false;
      (this.#options.onFailure ?? reportError)(error);
    }
    this.#isAsking = false;
    // Waiting for the next refresh would halve the rate of a scene that only just misses each.
    if (this.#isLate && this.#canAsk && this.#arrived.length === 1) this.#ask(performance.now());
    this.#book();
  }
}

/** @param {P.SceneEvent} event */
function subjectOf(event) {
  if ("id" in event) return `pointer ${event.id}`;
  return "name" in event ? `${event.type} ${event.name}` : event.type;
}

/** A press and its end both count. @param {P.SceneEvent} event @param {P.SceneEvent} earlier */
function outdates(event, earlier) {
  if (event.type !== earlier.type || event.type === "step") return false;
  return !("down" in event && "down" in earlier) || event.down === earlier.down;
}
