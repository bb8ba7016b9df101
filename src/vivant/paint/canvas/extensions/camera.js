/** `f.camera` on a page: the latest frame, from `live/senses/camera.js`. */
/** @import { Extension } from "./extensions.d.ts" */

/** @returns {Extension} */
export function cameraExtension() {
  return {
    pixels({ numbers: [key] }) {
      const frames = Reflect.get(window, Symbol.for("vivant cameras"));
      return createImageBitmap(frames.get(key)());
    },
  };
}
