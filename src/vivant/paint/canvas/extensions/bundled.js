/** Every extension, for the hosts whose script need not be small. A page fetches only its own. */
/** @import { MakeExtension } from "./extensions.d.ts" */
import { fieldsExtension } from "./fields.js";
import { previousExtension } from "./previous.js";

/** @type {Record<string, MakeExtension>} */
const BUNDLED = {
  "fields.js": fieldsExtension,
  "previous.js": previousExtension,
};

/** @param {string} file */
export function bundledExtension(file) {
  return BUNDLED[file];
}
