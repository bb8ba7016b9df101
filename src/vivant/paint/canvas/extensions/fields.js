/** Fields and shades: on a GPU, or else on the CPU. `paint/canvas/fields.py` packs them. */
/** @import { Extension, Host, Painting } from "./extensions.d.ts" */
/** @import { Evaluator, Field } from "./fields/field.d.ts" */
import { RenderScale } from "./fields/scale.js";
import { interpreter, simdEvaluator } from "./fields/software.js";
import { webglEvaluator } from "./fields/webgl.js";
import { drawRounded } from "./shared/rounding.js";

// Of a field's `place`.
const DITHER_CORNER = 23;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** @param {Host} host @returns {Extension} */
export function fieldsExtension(host) {
  const renderScale = new RenderScale();
  const interpreted = interpreter(host);
  /** Asked for only when needed, since a page that forbids it logs that. @type {Evaluator | null | undefined} */
  let simd;
  /** The fastest. Our own code is several times as fast as a software driver's. @param {Field} field @param {Painting} painting */
  const evaluatorFor = (field, { useGpu, lacksGpu }) => {
    const gpu =
      useGpu === "always" || (useGpu === "auto" && !lacksGpu()) ? webglEvaluator(field) : null;
    if (!gpu && simd === undefined) simd = simdEvaluator(host);
    return gpu ?? simd ?? (useGpu === "never" ? null : webglEvaluator(field)) ?? interpreted;
  };
  return {
    draw({ numbers, data: [inputs], held: [shader, steps, ...arrays], passes }, painting) {
      if (!numbers.length) return;
      const [left, top, width, height, stepCount, ...place] = numbers;
      const { step, target } = painting;
      // As in `paint/cpu/fields.py`.
      if (step) place[DITHER_CORNER] += Math.floor(((step * GOLDEN) % 1) * 16);
      const under = passes.length ? painting.render(passes[0]) : null;
      /** @type {Field} */
      const field = { width, height, place, shader, steps, stepCount, inputs, arrays, under };
      const evaluator = evaluatorFor(field, painting);
      const scale = renderScale.choose(evaluator, field, painting);
      const [across, down] = [Math.ceil(scale * width), Math.ceil(scale * height)];
      const pixels = evaluator.evaluate(field, across, down, (work) =>
        renderScale.measure(field, across * down, work),
      );
      const { ctx } = target;
      ctx.resetTransform();
      if (step) drawRounded(ctx, pixels, [left, top, width, height], [across, down]);
      else ctx.drawImage(pixels, 0, 0, across, down, left, top, width, height);
      if (under && !passes[0].isHeld) host.giveBack(under);
    },
  };
}
