import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { checkLog, checkMatch, fetchLog } from "@tapete/sdk/checking";
import { TableService } from "@tapete/sdk/protos/v1/table";
import { firstMove, guest } from "./players.js";

const page = readFileSync(new URL("../../../docs/log-format.md", import.meta.url), "utf8");
const block = (language) =>
  page.split("## Test vectors")[1].split(`\`\`\`${language}\n`)[1].split("\n```")[0];
const expected = JSON.parse(block("json"));
const KEYS = [Buffer.from(expected.public_key, "hex")];
/** Without the export's header and signature. */
const LINES = block("jsonl").split("\n").slice(1, -1);
const LOG = LINES.join("\n");

test("the test vectors pass, and give their match seed", () => {
  const { matchSeed, seeds, entries } = checkLog(LOG, KEYS);
  assert.deepEqual([matchSeed, seeds, entries.length], [expected.match_seed, ["c0ffee", "", "", ""], 5]);
});

const TAMPERED = [
  ["another secret", LOG.replace('"secret":"00', '"secret":"ff'), "wrong_commitment"],
  ["another seed", LOG.replace("c0ffee", "decaff"), "wrong_seed"],
  ["another move", LOG.replace("play 3b", "play 1b"), "broken_chain"],
  ["another payout", LOG.replace("[0,0,0,0]", "[9,0,0,0]"), "broken_chain"],
  ["a missing entry", LINES.toSpliced(4, 1).join("\n"), "broken_chain"],
  ["an earlier time", LOG.replace("1750000000900", "1750000000001"), "time_runs_back"],
  ["another signature", LOG.replace('"signature":"c8', '"signature":"c9'), "bad_seal"],
  ["no seal", LINES.slice(0, -1).join("\n"), "bad_record"],
  ["a newer format", LOG.replace('"format":1', '"format":99'), "unknown_format"],
  ["no JSON", "<html>", "bad_record"],
];
for (const [what, log, code] of TAMPERED) {
  test(`a log with ${what} is refused`, () => {
    assert.throws(() => checkLog(log, KEYS), { name: "Unverified", code });
  });
}

test("a seal by a key that is not the operator's is refused", () => {
  assert.throws(() => checkLog(LOG, [new Uint8Array(32)]), { code: "bad_seal" });
});

test("a sound log is refused if it is not what the player was told", async () => {
  const player = await guest();
  const table = await player.join("brisca", { bots: true });
  const ending = await table.play(firstMove);
  const keys = (await player.call(TableService.method.listKeys, {})).keys.map(({ key }) => key);
  const log = await fetchLog(player, table.id);
  const check = (told) => checkMatch({ ...table, ending, ...told }, log, keys);
  const other = new Uint8Array(32);
  const [seq] = table.confirmed.keys();

  assert.equal(check({}).replayedRules, false);
  for (const [told, code] of [
    [{ id: "another" }, "bad_seal"],
    [{ seed: other }, "wrong_seed"],
    [{ receipts: new Map([[seq, other]]) }, "wrong_receipt"],
    [{ confirmed: new Map([[seq, "swap"]]) }, "wrong_move"],
    [{ info: { ...table.info, commitment: other } }, "wrong_commitment"],
    [{ info: { ...table.info, stake: 5n } }, "wrong_terms"],
    [{ ending: { ...ending, paid: [5n, 0n, 0n, 0n] } }, "wrong_outcome"],
    [{ ending: { ...ending, seal: { ...ending.seal, hash: other } } }, "rewritten_match"],
  ]) {
    assert.throws(() => check(told), { name: "Unverified", code });
  }
});
