/** `f.previous`: the kept paint as it is before a step. */
/** @import { Extension, Host } from "./extensions.d.ts" */
import { drawRounded } from "./shared/rounding.js";

/** @param {Host} host @returns {Extension} */
export function previousExtension({ newContext }) {
  const ctx = newContext(1, 1);
  const { canvas } = ctx;
  const nothing = canvas.transferToImageBitmap();
  return {
    pixels:
      () =>
      (source, target, [left, top, right, bottom]) => {
        [canvas.width, canvas.height] = [right - left, bottom - top];
        ctx.drawImage(target.ctx.canvas, -left, -top);
        const copy = canvas.transferToImageBitmap();
        source.pixels = copy;
        source.draw = drawRounded;
        // A seek paints a hundred steps in one frame, which must not hold a copy each.
        return () => {
          copy.close();
          source.pixels = nothing;
          source.copies.clear();
        };
      },
  };
}
