/** `f.scroll`. */
/** @import { Opener } from "./senses.d.ts" */

/** @type {Opener} */
export const openScroll = ({ element, wake, signal }) => {
  let sent = -1;
  for (const type of ["scroll", "resize"])
    window.addEventListener(type, wake, { signal, passive: true, capture: true });
  return {
    before({ events }) {
      const value = Math.round(1e4 * Math.min(Math.max(scrolled(element), 0), 1)) / 1e4;
      if (value !== sent) events.push({ type: "sense", name: "scroll", value });
      sent = value;
    },
  };
};

/** One that is pinned in view goes by what scrolls past it. @param {Element} element */
function scrolled(element) {
  const { scrollTop, scrollHeight, clientHeight } = document.documentElement;
  let { top, height } = element.getBoundingClientRect();
  for (let each = element; each.parentElement; each = each.parentElement) {
    const { position } = window.getComputedStyle(each);
    if (position === "fixed") return scrollTop / Math.max(scrollHeight - clientHeight, 1);
    if (position !== "sticky") continue;
    ({ top, height } = each.parentElement.getBoundingClientRect());
    break;
  }
  return (window.innerHeight - top) / (window.innerHeight + height);
}
