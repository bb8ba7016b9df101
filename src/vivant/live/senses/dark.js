/** `f.dark`. */
/** @import { Opener } from "./senses.d.ts" */

/** @type {Opener} */
export const openDark = ({ attribute, wake, signal }) => {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  let sent = -1;
  preference.addEventListener("change", wake, { signal });
  return {
    before({ events }) {
      // A page with a switch of its own says so with the attribute.
      const chosen = attribute();
      const value = Number(chosen === null ? preference.matches : chosen !== "false");
      if (value !== sent) events.push({ type: "sense", name: "dark", value });
      sent = value;
    },
    changed: wake,
  };
};
