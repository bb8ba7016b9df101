/** Joins an element to the scripts of its scene's senses. Only such a scene's page has this. */
/** @import { Request, Status } from "../../../../live/protocol.d.ts" */
/** @import { Opener } from "../../../../live/senses/senses.d.ts" */
/** @import { Sensing } from "./messages.d.ts" */

/** @param {[name: string, open: Opener, config: unknown][]} scripts @returns {Sensing} */
export function sensing(scripts) {
  return (element, view, { values }, base, signal) => {
    const parameters = Object.keys(values).map((name) => name.toLowerCase());
    const senses = scripts.map(([name, open, config]) => {
      const sense = open({
        element,
        overlay: element.shadowRoot ?? element,
        config,
        url: (address) => new URL(address, base).href,
        // A parameter keeps the attribute of its name.
        attribute: () => (parameters.includes(name) ? null : element.getAttribute(name)),
        send: (event) => view.send(event),
        wake: () => view.wake(),
        say(text) {
          console.error(`<vivant-scene>: ${text}`);
          element.dispatchEvent(new CustomEvent("notice", { detail: text }));
        },
        signal,
      });
      const watcher = new MutationObserver(() => sense.changed?.());
      watcher.observe(element, { attributeFilter: [name] });
      signal.addEventListener("abort", () => watcher.disconnect());
      return sense;
    });
    return {
      /** @param {Request} request */
      before(request) {
        for (const each of senses) each.before?.(request);
      },
      /** @param {Status} status @param {Request} request */
      after(status, request) {
        for (const each of senses) each.after?.(status, request);
      },
    };
  };
}
