/** The worker's end of `connection.js`. */
/** @import { Opening, Player, Question } from "./messages.d.ts" */

/**
 * @param {(opening: Opening) => Player | Promise<Player>} open
 * @param {(error: unknown) => {failure: string, isFatal?: boolean}} explain
 */
export function servePlayers(open, explain) {
  /** @type {Map<number, Player | Promise<Player>>} */
  const players = new Map();
  addEventListener("message", async (/** @type {MessageEvent<Question>} */ { data }) => {
    const { player, opening, request, spent } = data;
    try {
      if (opening) players.set(player, open(opening));
      const answer = await players.get(player);
      if (!request) {
        players.delete(player);
        answer?.close?.();
      } else if (answer) {
        const frame = answer(request, spent).buffer;
        postMessage({ player, frame }, { transfer: [frame] });
      }
    } catch (error) {
      postMessage({ player, ...explain(error) });
    }
  });
  postMessage("started");
}
