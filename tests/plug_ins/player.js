/** Plays Siete y Media against a bot with the TypeScript SDK, which has no types for it. */

import { readFileSync } from "node:fs";
import { Client, plugInEventsOf, plugInViewOf } from "@tapete/sdk";
import { loadWords } from "@tapete/sdk/words";

const client = new Client(process.argv[2]);
await client.signInGuest();
const listed = (await client.games()).some((offer) => offer.id === "siete-y-media");
const table = await client.join("siete-y-media", { seats: 2, bots: true });
const stood = [];
table.listen((update) => {
  for (const event of plugInEventsOf(update, table.info)) {
    if (event["@type"].endsWith(".SeatStood") && event.seat === table.seat) stood.push(event);
  }
});
const ending = await table.play(() => "stand");
const view = plugInViewOf(table.latest, table.info);
const scores = ending.scores.map(Number);
const catalogue = readFileSync(new URL("../../examples/plugin/siete_y_media/words/es.json", import.meta.url));
const said = (await loadWords("es", [JSON.parse(catalogue)])).at(table.info).event(stood[0]);
console.log(JSON.stringify({ listed, packed: table.view.$typeName, stood: stood.length, view, scores, said }));
await client.close();
