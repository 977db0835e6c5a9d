/**
 * Checking a finished match: its commitment, seeds, chain, receipts and seal. It does not replay the rules.
 *
 * It is an entry of its own, so that a page can load it only when a match is over.
 */

export { type CheckedLog, checkLog } from "./log.js";
export { checkMatch, fetchLog, sealOf, type Verified, verify, type Witnessed } from "./match.js";
export { type Entry, type Seal, Unverified } from "./records.js";
