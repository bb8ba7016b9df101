/** The way to the widget's Python: a socket if that is on this machine, or else Jupyter's comm. */
/** @import { Model, Reply } from "./widget.d.ts" */
/** @import { Request } from "../../live/protocol.d.ts" */

const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export class Channel {
  #model;
  #hear;
  #onBreak;
  #view = Math.random().toString(36).slice(2);
  /** @type {WebSocket | null} */
  #socket = null;
  /** Messages that wait until the way is known, so that they keep their order. @type {object[] | null} */
  #held = null;
  /** @type {{serial: number, resolve(frame: ArrayBuffer | DataView): void, reject(): void} | null} */
  #awaited = null;
  #serial = 0;
  /** When the oldest message with no answer yet was sent. */
  askedAt = Infinity;

  /**
   * @param {Model} model @param {(reply: Reply | null) => void} hear gets null for a frame
   * @param {() => void} onBreak the socket has closed
   */
  constructor(model, hear, onBreak) {
    this.#model = model;
    this.#hear = hear;
    this.#onBreak = onBreak;
    model.on("msg:custom", this.#onComm);
    this.reconnect();
  }

  /** Gives up on any frame that is awaited, and finds the way again. */
  reconnect() {
    this.#awaited?.reject();
    this.#awaited = null;
    this.#dropSocket();
    this.#held = IS_LOCAL ? [] : null;
    if (IS_LOCAL) this.#sendByComm({ type: "connect", origin });
  }

  close() {
    this.#model.off("msg:custom", this.#onComm);
    if (!this.#socket) this.#sendByComm({ type: "close" });
    this.#dropSocket();
  }

  /** @param {{type: string} & object} message */
  tell(message) {
    const isAnswered = ["frame", "events", "hello"].includes(message.type);
    if (isAnswered) this.askedAt = Math.min(this.askedAt, performance.now());
    this.#send(message);
  }

  /** @param {Request} request @returns {Promise<ArrayBuffer | DataView>} */
  frame(request) {
    return new Promise((resolve, reject) => {
      this.#awaited = { serial: ++this.#serial, resolve, reject };
      const message = { type: "frame", serial: this.#serial, isLocal: IS_LOCAL, ...request };
      this.tell(message);
    });
  }

  /** @param {object} message */
  #send(message) {
    if (this.#held) this.#held.push(message);
    else if (this.#socket) this.#socket.send(JSON.stringify(message));
    else this.#sendByComm(message);
  }

  /** @param {object} message */
  #sendByComm(message) {
    try {
      this.#model.send({ ...message, view: this.#view });
    } catch {
      // Jupyter throws once the kernel is dead. No answer comes, and the caption says so.
    }
  }

  /** @param {Reply & {view: string}} reply @param {DataView[]} buffers */
  #onComm = (reply, buffers) => {
    if (reply.view !== this.#view) return;
    if (reply.type === "socket") this.#open(reply.url);
    else if (reply.type !== "frame") this.#receive(reply);
    else if (reply.serial === this.#awaited?.serial) this.#receive(buffers[0]);
  };

  /** @param {Reply | ArrayBuffer | DataView} reply */
  #receive(reply) {
    this.askedAt = Infinity;
    if ("type" in reply) return this.#hear(reply);
    this.#awaited?.resolve(reply);
    this.#hear(null);
  }

  /** It fails where the kernel only seems to be here, as through a tunnel. @param {string} url */
  #open(url) {
    if (!this.#held || this.#socket) return;
    const release = () => {
      const held = this.#held ?? [];
      this.#held = null;
      for (const message of held) this.#send(message);
    };
    try {
      this.#socket = new WebSocket(url);
    } catch {
      return release();
    }
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = release;
    this.#socket.onmessage = ({ data }) =>
      this.#receive(typeof data === "string" ? JSON.parse(data) : data);
    this.#socket.onclose = () => {
      this.#socket = null;
      if (this.#held) release();
      else this.#onBreak();
    };
  }

  #dropSocket() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = this.#socket.onopen = null;
    this.#socket.close();
    this.#socket = null;
  }
}
