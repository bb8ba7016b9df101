/** Fetches a file's levels a little ahead of the picture, for `PageLevels` in `sound.py`. */
/** @import { SenseHost, SoundConfig } from "../senses.d.ts" */

const PIECE_SECONDS = 10;
// Milliseconds before a piece that failed is fetched again.
const RETRY_TIME = 3000;

export class LevelFiles {
  #host;
  /** @type {Set<number>} */
  #asked = new Set();
  /** @type {{piece: number, rows: number[]}[]} */
  #arrived = [];
  #hasFailed = false;

  /** @param {SenseHost<SoundConfig>} host */
  constructor(host) {
    this.#host = host;
  }

  /** What has arrived since the last call. @param {number} t the time that shows */
  news(t) {
    const { period } = this.#host.config;
    for (const ahead of [0, PIECE_SECONDS / 2, PIECE_SECONDS]) {
      const piece = Math.floor(
        ((t + ahead) % (period ?? Number.POSITIVE_INFINITY)) / PIECE_SECONDS,
      );
      if (!this.#asked.has(piece)) this.#fetch(piece);
    }
    return this.#arrived.splice(0);
  }

  /** @param {number} piece */
  async #fetch(piece) {
    const { config, url, signal, wake, say } = this.#host;
    const address = config.files[`levels-${piece}.bin`];
    if (!address) return;
    this.#asked.add(piece);
    try {
      const response = await fetch(url(address), { signal });
      // Some hosts answer for a missing file with their index.html.
      if (!response.ok || response.headers.get("content-type")?.includes("html")) throw response;
      this.#arrived.push({ piece, rows: [...new Uint8Array(await response.arrayBuffer())] });
      wake();
    } catch {
      if (!this.#hasFailed && !signal.aborted)
        say(`${url(address)} did not arrive, so the picture misses its sound.`);
      this.#hasFailed = true;
      setTimeout(() => this.#asked.delete(piece), RETRY_TIME);
    }
  }
}
