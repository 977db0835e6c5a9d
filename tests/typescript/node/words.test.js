// test_same_as_python.py compares the sentences of whole matches.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { create, fromJson } from "@bufbuild/protobuf";
import { eventsOf, MoveRefused, TapeteError } from "@tapete/sdk";
import { ScoreLineSchema } from "@tapete/sdk/protos/games/v1/common";
import { RefusalSchema, TableInfoSchema, UpdateSchema } from "@tapete/sdk/protos/v1/table";
import { LANGUAGES, loadWords } from "@tapete/sdk/words";

const CASES = JSON.parse(readFileSync(new URL("../../client/words/cases.json", import.meta.url)));

function said(words, { event, refusal, line, reason, metadata }) {
  if (event) return words.event(...eventsOf(fromJson(UpdateSchema, { events: [event] })));
  if (refusal) return words.refusal(new MoveRefused(fromJson(RefusalSchema, refusal)));
  if (line) return words.scoreLine(fromJson(ScoreLineSchema, line));
  return words.error(new TapeteError("UNKNOWN", reason, "", metadata));
}

test("the sentences that both SDKs must give", async () => {
  assert.deepEqual(LANGUAGES, ["en", "es"]);
  for (const language of LANGUAGES) {
    const words = await loadWords(language);
    for (const each of CASES) {
      const table = create(TableInfoSchema, { game: each.game, yourSeat: 0 });
      assert.equal(said(words.at(table, ["Ana", "Bea", "Carlos", ""]), each), each[language]);
    }
  }
});

test("what has no message or lacks its values falls back", async () => {
  const words = await loadWords("es-MX");
  assert.equal(said(words, { refusal: { code: "not_in_hand", sentence: "Not held." } }), "Not held.");
  assert.equal(words.error(new TapeteError("UNKNOWN", "DODGE_WAIT", "Wait.", { seconds: "soon" })), "Wait.");
  assert.equal(said(words, { line: { code: "seven_and_a_half" } }), "Seven and a half");
  assert.deepEqual([words.game("poker"), words.say("constructor"), words.event({})], ["poker", "", ""]);
});

test("an app can reword a message or bring a language", async () => {
  const words = await loadWords("es", [{ format: 1, messages: { "game.ludo": "Parqués" } }]);
  assert.deepEqual([words.game("ludo"), words.game("hearts")], ["Parqués", "Corazones"]);
  const cards = "{count, plural, one {# karta} few {# karty} other {# kart}}";
  const polish = await loadWords("pl", [{ format: 1, locale: "pl-PL", messages: { cards } }]);
  assert.equal(polish.say("cards", { count: 3 }), "3 karty");
});

test("a bad language or catalogue is named", async () => {
  await assert.rejects(loadWords("fr"), /The languages are en, es/);
  await assert.rejects(loadWords("es", [{ format: 2, messages: {} }]), /format must be 1/);
  await assert.rejects(loadWords("es", [{ format: 1, messages: { "game.mus": "{" } }]), /game.mus is wrong/);
});
