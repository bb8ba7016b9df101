/** Fields and shades: through WebGL2, or else interpreted. `paint/canvas/fields.py` packs them. */
/** @import { Extension, Host } from "./extensions.d.ts" */
/** @import { Field } from "./fields/field.d.ts" */
import { interpreter } from "./fields/interpreter.js";
import { RenderScale } from "./fields/scale.js";
import { webglEvaluator } from "./fields/webgl.js";

/** @param {Host} host @returns {Extension} */
export function fieldsExtension(host) {
  const renderScale = new RenderScale();
  const fallback = interpreter(host);
  return {
    draw({ numbers, data: [inputs], held: [shader, steps, ...arrays], passes }, painting) {
      if (!numbers.length) return;
      const [left, top, width, height, stepCount, ...place] = numbers;
      const under = passes.length ? painting.render(passes[0]) : null;
      /** @type {Field} */
      const field = { width, height, place, shader, steps, inputs, arrays, under };
      const evaluator = webglEvaluator(field) ?? fallback;
      const work = stepCount * width * height;
      const scale = renderScale.choose(evaluator, work, painting);
      const [across, down] = [Math.ceil(scale * width), Math.ceil(scale * height)];
      const start = performance.now();
      const pixels = evaluator.evaluate(field, across, down);
      const { ctx } = painting.target;
      ctx.resetTransform();
      ctx.drawImage(pixels, 0, 0, across, down, left, top, width, height);
      renderScale.note(stepCount * across * down, performance.now() - start);
      if (under && !passes[0].isHeld) host.giveBack(under);
    },
  };
}
