/** Plays Siete y Media against a bot with the TypeScript SDK, which has no types for it. */

import { Client, plugInEventsOf, plugInViewOf } from "@tapete/sdk";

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
console.log(JSON.stringify({ listed, packed: table.view.$typeName, stood: stood.length, view, scores }));
await client.close();
