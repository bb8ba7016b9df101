/** The worker of a light page. The export calls this with the compiled scene. */
/** @import { Program } from "./messages.d.ts" */
import { servePlayers } from "./players.js";

/** @param {Program} program */
export function serveProgram({ roots, toPython, toJs, explain }) {
  const bytes = (/** @type {ArrayBuffer} */ buffer) => toPython(new Uint8Array(buffer));
  servePlayers(
    ({ media, fonts, isTransparent }) => {
      roots.open(bytes(media), bytes(fonts), isTransparent);
      return (request) => toJs(roots.answer(toPython(request)));
    },
    (error) => {
      const { type, message, file, line } = explain(error);
      return { failure: `${file ? `${file}, line ${line}: ` : ""}${type}: ${message}` };
    },
  );
}
