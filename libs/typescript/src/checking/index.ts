/**
 * Checking a finished match: its commitment, seeds, chain, receipts and seal, and its place in the public log. It
 * does not replay the rules.
 *
 * It is an entry of its own, so that a page can load it only when a match is over.
 */

export { type CheckedLog, checkLog } from "./log.js";
export {
  checkMatch,
  fetchLog,
  keysOfServer,
  sealOf,
  type Verified,
  verify,
  type Witnessed,
} from "./match.js";
export { checkProof, isCheckpoint, type Proved, type ProveOptions, prove } from "./public-log/proofs.js";
export { type Entry, type Seal, Unverified } from "./records.js";
