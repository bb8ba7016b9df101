/** The layers of groups and images that stand still, so that a backdrop is painted once. */
/** @import { Children, Group, Matrix, Picture, Source } from "./nodes.d.ts" */
/** @import { Sheet } from "./sheets.js" */
import { giveBack } from "./sheets.js";

/** @typedef {{sheet: Sheet, placing: Matrix}} Layer */
/** @typedef {{place: string, frame: number, since: number, layer?: Layer}} Still */

// Efforts are in small plain shapes. Less than this is painted about as soon as a layer is copied.
const WORTH_KEEPING = 64;
const VERBS_A_SHAPE = 4;
// So that what stops for a moment is not given a layer.
const FRAMES_STILL = 2;
// No more layers are kept once they have this many times the canvas's pixels.
const MOST_CANVASES = 4;

export class Stills {
  /** @type {Map<Children | Source, Still>} */
  #seen = new Map();
  #frame = 0;
  #pixels = 0;

  /**
   * The layer of what has been in just this place for some frames. It is only lent.
   * @param {Sheet} onto @param {Children | Source} content @param {unknown[]} placing
   * @param {() => Layer | null} paint
   */
  layer(onto, content, placing, paint) {
    const place = `${placing} ${onto.bounds}`;
    const still = this.#seen.get(content) ?? { place, frame: 0, since: this.#frame };
    if (still.place !== place) return null;
    this.#seen.set(content, still);
    still.frame = this.#frame;
    const hasRoom = this.#pixels < MOST_CANVASES * pixelsIn(onto);
    if (!still.layer && hasRoom && this.#frame - still.since >= FRAMES_STILL) {
      still.layer = paint() ?? undefined;
      if (still.layer) this.#pixels += pixelsIn(still.layer.sheet);
    }
    return still.layer ?? null;
  }

  /** Lets go of what this frame did not show. */
  endFrame() {
    for (const [content, { frame, layer }] of this.#seen) {
      if (frame === this.#frame) continue;
      this.#seen.delete(content);
      if (!layer) continue;
      this.#pixels -= pixelsIn(layer.sheet);
      giveBack(layer.sheet);
    }
    this.#frame++;
  }
}

/** @param {Group} group */
export function isWorthKeeping(group) {
  const { isHeld, looksBeneath } = group.children;
  return isHeld && !looksBeneath && effortOf(group) >= WORTH_KEEPING;
}

/** @param {Sheet} sheet */
function pixelsIn({ ctx: { canvas } }) {
  return canvas.width * canvas.height;
}

/** @param {Picture} node @returns {number} */
function effortOf(node) {
  switch (node.kind) {
    case "group":
      node.children.effort ??= node.children.pictures.reduce(
        (sum, each) => sum + effortOf(each),
        0,
      );
      return node.sigma ? WORTH_KEEPING : node.children.effort;
    case "shape":
      if (node.fill && typeof node.fill !== "string") return WORTH_KEEPING;
      return 1 + (node.outline.verbs?.length ?? 0) / VERBS_A_SHAPE;
    case "crowd":
      return node.pose.length;
    case "mesh":
      return WORTH_KEEPING;
    default:
      return 1;
  }
}
