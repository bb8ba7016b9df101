/** The worker of a light page. The export calls this with the compiled scene. */
/** @import { Program } from "./messages.d.ts" */
import { servePlayers } from "./players.js";

/** @param {Program} program */
export function serveProgram({ roots, toPython, toJs, explain }) {
  const bytes = (/** @type {ArrayBuffer | undefined} */ buffer) =>
    buffer ? toPython(new Uint8Array(buffer)) : null;
  servePlayers(
    ({ media, isTransparent }) => {
      roots.open(bytes(media), isTransparent);
      return (request, wholeFonts) => toJs(roots.answer(toPython(request), bytes(wholeFonts)));
    },
    (error) => {
      const { type, message, file, line } = explain(error);
      return { failure: `${file ? `${file}, line ${line}: ` : ""}${type}: ${message}` };
    },
  );
}
