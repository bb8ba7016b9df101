/** The worker of a light page. The export calls this with the compiled scene. */
/** @import { Program, Resource } from "./messages.d.ts" */
import { servePlayers } from "./players.js";

/** Compiled code cannot wait, and a worker may block. @param {Resource} file */
function fetchedNow({ url, bytes }) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.timeout = 5000;
    request.send();
    return request.responseText.length === bytes ? JSON.parse(request.responseText) : null;
  } catch {
    return null;
  }
}

/** @param {Program} program */
export function serveProgram({ roots, toPython, toJs, explain, errorTexts, spareBytes }) {
  const bytes = (/** @type {ArrayBuffer} */ buffer) => toPython(new Uint8Array(buffer));
  servePlayers(
    ({ media, fonts, errors, isTransparent }) => {
      errorTexts.fetch = () => errors && fetchedNow(errors);
      roots.open(bytes(media), bytes(fonts), isTransparent);
      return (request, spent) => {
        if (spent) spareBytes.buffer = spent;
        return toJs(roots.answer(toPython(request)));
      };
    },
    (error) => {
      const { type, message, file, line } = explain(error);
      return { failure: `${file ? `${file}, line ${line}: ` : ""}${type}: ${message}` };
    },
  );
}
