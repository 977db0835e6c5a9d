/**
 * Games' names, options, refusals, errors, events and score lines, in the player's language. See docs/words.md.
 *
 * It is an entry of its own, and each language's catalogue is loaded only when it is asked for.
 */

export { type Catalogue, LANGUAGES } from "./catalogue.js";
export { loadWords, type Words } from "./sentences.js";
