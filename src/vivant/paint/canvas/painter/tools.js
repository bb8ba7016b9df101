/** What extensions share with the painter. */
import { newContext } from "./targets.js";

export const TOOLS = { newContext };
