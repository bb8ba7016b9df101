/** The visitor's camera. Its frames stay in the browser: the scene's worker gets a few cells. */
/** @import { Opener } from "./senses.d.ts" */

// Milliseconds between tries at a camera that has gone.
const RETRY_AFTER = 2000;
const FAILURES = new Map([
  ["NotAllowedError", "The camera was refused."],
  ["NotFoundError", "There is no camera."],
  ["NotReadableError", "The camera does not open. Another program may have it."],
]);

/** @type {Opener<{cells: number}>} */
export const openCamera = ({ attribute, config, say, signal, wake }) => {
  const [whole, small] = [newMirror(), newMirror()];
  const [key, frames] = [Math.floor(2 ** 30 * Math.random()), sharedFrames()];
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  /** @type {MediaStream | null} */
  let stream = null;
  let size = [1, 1];
  let [attempt, retry, taken, sent, told] = [0, 0, -1, -1, ""];

  const close = () => {
    attempt++;
    clearTimeout(retry);
    for (const track of stream?.getTracks() ?? []) track.stop();
    [stream, video.srcObject, taken] = [null, null, -1];
  };
  /** @param {string} text @param {boolean} mayPass */
  const fail = (text, mayPass) => {
    close();
    if (!told) say(text);
    told = text;
    if (mayPass) retry = setTimeout(open, RETRY_AFTER);
    wake();
  };
  const watch = (/** @type {number} */ own) =>
    video.requestVideoFrameCallback((now) => {
      if (own !== attempt) return;
      taken = now / 1000;
      watch(own);
    });
  const open = async () => {
    close();
    const [own, asked] = [attempt, attribute()];
    if (asked === null || asked === "false") return;
    if (!config.cells)
      return say("This page has a file for its camera. Export it with --camera 0.");
    if (!navigator.mediaDevices) return fail("A camera opens only over HTTPS.", false);
    try {
      const opened = await streamOf(asked);
      if (own !== attempt) return void opened.getTracks().forEach((track) => void track.stop());
      video.srcObject = stream = opened;
      opened.getVideoTracks()[0].onended = () => fail("The camera has stopped.", true);
      await video.play();
      told = "";
      watch(own);
    } catch (error) {
      const { name } = /** @type {Error} */ (error);
      const text = FAILURES.get(name) ?? `The camera does not open: ${name}.`;
      if (own === attempt) fail(text, name !== "NotAllowedError");
    }
  };
  frames.set(key, () => mirrored(whole, video, size).canvas);
  signal.addEventListener("abort", () => {
    close();
    frames.delete(key);
  });
  open();

  const sample = () => {
    size = [video.videoWidth, video.videoHeight];
    const k = Math.sqrt(config.cells / (size[0] * size[1]));
    const grid = size.map((side) => Math.max(Math.round(k * side), 1));
    const { buffer } = mirrored(small, video, grid).getImageData(0, 0, grid[0], grid[1]).data;
    const cells = Array.from(new Int32Array(buffer), (word) => word & 0xffffff);
    return { cells, grid, size, key, time: taken };
  };
  let isPaused = false;
  return {
    before({ events }) {
      if (taken === sent || (isPaused && taken >= 0)) return;
      events.push({ type: "feed", name: "camera", ...(taken < 0 ? {} : sample()) });
      sent = taken;
    },
    after({ paused }) {
      isPaused = paused;
    },
    changed() {
      told = "";
      open();
      wake();
    },
  };
};

/** It stays on the GPU, which shrinks a frame before the little that is left is read. */
function newMirror() {
  const ctx = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: false });
  return /** @type {OffscreenCanvasRenderingContext2D} */ (ctx);
}

/**
 * As people expect to see themselves.
 * @param {OffscreenCanvasRenderingContext2D} ctx @param {HTMLVideoElement} video
 * @param {number[]} size
 */
function mirrored(ctx, video, [width, height]) {
  if (ctx.canvas.width !== width || ctx.canvas.height !== height) {
    Object.assign(ctx.canvas, { width, height });
    ctx.setTransform(-1, 0, 0, 1, width, 0);
    if (width < video.videoWidth) ctx.imageSmoothingQuality = "medium";
  }
  ctx.drawImage(video, 0, 0, width, height);
  return ctx;
}

/** For `paint/canvas/extensions/camera.js`. @returns {Map<number, () => OffscreenCanvas>} */
function sharedFrames() {
  const name = Symbol.for("vivant cameras");
  if (!Reflect.has(window, name)) Reflect.set(window, name, new Map());
  return Reflect.get(window, name);
}

/** @param {string} asked a camera's number, or anything else for the usual one */
async function streamOf(asked) {
  const { mediaDevices } = navigator;
  const wishes = { width: 1280, height: 720 };
  const usual = await mediaDevices.getUserMedia({ video: wishes });
  if (!Number(asked)) return usual;
  // Only a page that has been given one camera is told of the others.
  const devices = await mediaDevices.enumerateDevices();
  for (const track of usual.getTracks()) track.stop();
  const chosen = devices.filter(({ kind }) => kind === "videoinput")[Number(asked)];
  if (!chosen) throw new DOMException("", "NotFoundError");
  return mediaDevices.getUserMedia({ video: { ...wishes, deviceId: { exact: chosen.deviceId } } });
}
