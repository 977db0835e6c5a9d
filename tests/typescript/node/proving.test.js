import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import test from "node:test";
import { checkProof, keysOfServer, prove } from "@tapete/sdk/checking";
import { isConsistent, isIncluded } from "../../../libs/typescript/dist/checking/public-log/merkle.js";
import { favour, firstMove, guest, joinDuel } from "./players.js";

test("a match is proved to be in the public log, which has only grown, and its proof checks offline", async () => {
  const [ana, ben, witness] = await Promise.all([guest(), guest(), favour("witness")]);
  const duel = async (stake) => {
    const tables = await Promise.all([ana, ben].map((player) => joinDuel(player, { stake })));
    await Promise.all(tables.map((table) => table.play(firstMove)));
    return tables[0];
  };
  const first = await prove(ana, await duel(0));
  const table = await duel(100);
  const proved = await prove(ana, table, { witnesses: [witness], since: first.checkpoint });
  assert.deepEqual([first.hasOpening, proved.hasOpening, proved.isNewOrigin], [false, true, false]);
  assert.deepEqual([proved.table, Object.keys(proved.witnessed)], [table.id, ["auditor.example"]]);

  const forked = first.checkpoint.replace(first.checkpoint.split("\n")[2], `${"A".repeat(43)}=`);
  await assert.rejects(prove(ana, table, { since: forked }), { code: "forked_log" });
  const ending = { seal: { hash: new Uint8Array(32) } };
  await assert.rejects(prove(ana, { ...table, ending }), { code: "rewritten_match" });

  const [keys, { text }] = [await keysOfServer(ana), proved];
  assert.deepEqual(checkProof(`\ufeff${text.replaceAll("\n", " \r\n").trim()}`, keys, [witness]), proved);
  for (const [code, ...given] of [
    ["not_logged", text.replace(/^index \d+/m, "index 0"), keys],
    ["bad_checkpoint", text, [new Uint8Array(32)]],
    ["not_witnessed", text.replace(/— auditor.example .*\n/, ""), keys, [witness]],
    ["bad_record", text.slice(0, 200), keys],
  ]) {
    assert.throws(() => checkProof(...given), { name: "Unverified", code });
  }
});

test("proofs by the definitions of RFC 6962 hold, and only for their own trees", () => {
  const hash = (hex) => createHash("sha256").update(hex, "hex").digest("hex");
  const entry = (index) => hash(index.toString(16).padStart(2, "0"));
  const split = (start, end) => start + 2 ** Math.floor(Math.log2(end - start - 1));
  const mth = (start, end, k = split(start, end)) =>
    hash(end - start === 1 ? `00${entry(start)}` : `01${mth(start, k)}${mth(k, end)}`);
  const proof = (last, isDone, start, end, k = split(start, end)) =>
    isDone(start, end) ??
    (last < k
      ? [...proof(last, isDone, start, k), mth(k, end)]
      : [...proof(last, isDone, k, end), mth(start, k)]);
  const tree = (size) => ({ size, root: mth(0, size) });

  for (let size = 1; size <= 18; size++) {
    for (let old = 1; old <= size; old++) {
      const path = proof(old - 1, (start, end) => (end - start === 1 ? [] : undefined), 0, size);
      assert.ok(isIncluded(entry(old - 1), old - 1, tree(size), path));
      assert.ok(!isIncluded(entry(old), old - 1, tree(size), path));
      const ofOld = (start, end) => (end !== old ? undefined : start ? [mth(start, end)] : []);
      const growth = proof(old - 1, ofOld, 0, size);
      assert.ok(isConsistent(tree(old), tree(size), growth));
      assert.ok(!isConsistent({ size: old, root: entry(0) }, tree(size), growth));
      assert.ok(!isConsistent(tree(old), { size, root: entry(0) }, growth));
    }
  }
});
