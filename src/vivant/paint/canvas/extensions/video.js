/** The frames of a page's videos. `site/contents/videos/segments.py` has the files' format. */
/** @import { Extension } from "./extensions.d.ts" */

// Each is a decoder, of which a phone has few.
const MOST_SEGMENTS = 6;
// The bytes of decoded frames that a segment keeps, for a scene that plays backwards.
const MOST_KEPT_BYTES = 64 << 20;
// Frames that are decoded before they are asked for.
const READ_AHEAD = 2;
// Milliseconds of silence after which a decoder is given a further frame. Some hold several back.
const NUDGE_AFTER = 30;
// H.264's High profile, at a level that holds any frame of a page.
const CODEC = "avc1.640033";

/** @returns {Extension} */
export function videoExtension() {
  /** Oldest first. @type {Map<string, Segment>} */
  const segments = new Map();
  /** @param {ArrayBuffer} bytes */
  const segmentNamed = (bytes) => {
    const name = new TextDecoder().decode(bytes);
    const known = segments.get(name);
    const segment = known && !known.hasFailed ? known : new Segment(name);
    segments.delete(name);
    segments.set(name, segment);
    return segment;
  };
  return {
    async pixels({ numbers: [index, width, height], data }) {
      segmentNamed(data[1]);
      const bitmap = await segmentNamed(data[0]).frame(index, width, height);
      for (const [name, segment] of [...segments].slice(0, -MOST_SEGMENTS)) {
        if (!segment.isIdle) continue;
        segment.close();
        segments.delete(name);
      }
      return bitmap;
    },
  };
}

/** A short run of frames that starts with a key frame. */
class Segment {
  hasFailed = false;
  #isCoded;
  #chunks;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** @type {VideoDecoder | undefined} */
  #decoder;
  /** @type {Map<number, Promise<ImageBitmap>>} */
  #decoded = new Map();
  /** How many frames have gone into the decoder, and how many have come out. */
  #fed = 0;
  #made = 0;
  #wanted = 0;
  #firstKept = 0;
  #onProgress = () => {};

  /** @param {string} name */
  constructor(name) {
    this.#isCoded = name.endsWith(".h264");
    this.#chunks = fetchChunks(new URL(`video/${name}`, import.meta.url));
    this.#chunks.catch(() => {
      this.hasFailed = true;
    });
  }

  get isIdle() {
    return !this.#waiting;
  }

  /** The size is without any padding. @param {number} index @param {number} w @param {number} h */
  frame(index, w, h) {
    this.#waiting++;
    const frame = this.#queue.then(() => this.#read(index, w, h)).finally(() => this.#waiting--);
    this.#queue = frame.catch(() => {
      this.hasFailed = true;
    });
    return frame;
  }

  close() {
    if (this.#decoder?.state === "configured") this.#decoder.close();
  }

  /** @param {number} index @param {number} width @param {number} height */
  async #read(index, width, height) {
    const chunks = await this.#chunks;
    if (!this.#isCoded)
      return createImageBitmap(new Blob([chunks[index]]), { premultiplyAlpha: "premultiply" });
    const isBackwards = index < this.#wanted;
    const kept = isBackwards ? MOST_KEPT_BYTES / (4 * width * height) : 0;
    this.#wanted = index;
    for (const n of this.#decoded.keys())
      if (n < index - kept || n > index + chunks.length / 3) this.#decoded.delete(n);
    if (!this.#decoded.has(index)) {
      // A browser takes a decoder back from a page that is hidden for long.
      if (index < this.#made || this.#decoder?.state !== "configured") this.#start(width, height);
      this.#firstKept = index - kept;
    }
    for (let last = index + READ_AHEAD; ; last += this.#decoder?.decodeQueueSize ? 0 : 1) {
      if (!isBackwards || !this.#decoded.has(index)) this.#feed(chunks, last);
      const bitmap = this.#decoded.get(index);
      if (bitmap) return bitmap;
      if (this.#decoder?.state !== "configured")
        throw new Error("The browser cannot decode H.264.");
      await new Promise((resolve) => {
        this.#onProgress = () => this.#made > index && resolve(null);
        setTimeout(resolve, NUDGE_AFTER);
      });
    }
  }

  /** @param {Uint8Array[]} chunks @param {number} last */
  #feed(chunks, last) {
    const decoder = this.#decoder;
    if (decoder?.state !== "configured") return;
    while (this.#fed <= last && this.#fed < chunks.length) {
      const timestamp = this.#fed++;
      const type = timestamp ? "delta" : "key";
      decoder.decode(new EncodedVideoChunk({ type, timestamp, data: chunks[timestamp] }));
      if (this.#fed === chunks.length) decoder.flush().catch(() => null);
    }
  }

  /** @param {number} width @param {number} height */
  #start(width, height) {
    if (!window.VideoDecoder)
      throw new Error("A video plays only over HTTPS, in a browser that has WebCodecs.");
    this.close();
    this.#fed = this.#made = 0;
    this.#decoder = new VideoDecoder({
      output: (frame) => {
        const index = this.#made++;
        if (index >= this.#firstKept)
          this.#decoded.set(index, createImageBitmap(frame, 0, 0, width, height));
        frame.close();
        this.#onProgress();
      },
      error: () => null,
    });
    this.#decoder.configure({ codec: CODEC, optimizeForLatency: true });
  }
}

/** @param {URL} url */
async function fetchChunks(url) {
  const response = await fetch(url).catch(() => null);
  if (!response) throw new Error(`${url} cannot be reached.`);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  const bytes = await response.arrayBuffer();
  const chunks = [];
  for (let at = 0; at < bytes.byteLength; ) {
    const length = new DataView(bytes).getUint32(at, true);
    at += 4 + length;
    if (at > bytes.byteLength) throw new Error(`${url} is not the exported file.`);
    chunks.push(new Uint8Array(bytes, at - length, length));
  }
  return chunks;
}
