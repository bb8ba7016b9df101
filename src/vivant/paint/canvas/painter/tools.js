/** What extensions share with the painter. */
import { giveBack, newContext } from "./targets.js";

export const TOOLS = { giveBack, newContext };
