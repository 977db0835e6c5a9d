// Prints what the SDK makes of the matches, messages and moves in the file that test_same_as_python.py has written.
import { readFileSync } from "node:fs";
import { fromBinary } from "@bufbuild/protobuf";
import { eventsOf, expand } from "@tapete/sdk";
import { UpdateSchema } from "@tapete/sdk/protos/v1/table";
import { loadWords } from "@tapete/sdk/words";

const { language, names, updates, messages } = JSON.parse(readFileSync(process.argv[2]));
const words = await loadWords(language);

const matches = updates.map((hex) => {
  const update = fromBinary(UpdateSchema, Buffer.from(hex, "hex"));
  const [atTable, events] = [words.at(update.table, names), eventsOf(update)];
  const scores = events.filter((event) => event.$typeName.endsWith(".DealScore"));
  return {
    events: events.map((event) => atTable.event(event)),
    lines: scores.flatMap(({ lines }) => lines).map((line) => atTable.scoreLine(line)),
    moves: update.structuredMoves.flatMap((move) => [...expand(move)]),
  };
});
console.log(
  JSON.stringify({ matches, messages: messages.map(([key, values]) => words.say(key, values, "?")) }),
);
