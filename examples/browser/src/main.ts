// Brisca against bots. The server sends the view and the legal moves, so the page knows no rules.
import { Client, type Table, TapeteError, type Update } from "@tapete/sdk";

const SUITS: Record<string, string> = { o: "coins", c: "cups", e: "swords", b: "clubs" };

function named(text: string): string {
  return text.replace(/(\d+)([oceb])/g, (_, rank, suit) => `${rank} of ${SUITS[suit]}`);
}

function show(id: string, ...content: (string | Node)[]): void {
  document.getElementById(id)?.replaceChildren(...content);
}

function button(label: string, onClick: () => void): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { textContent: label, onclick: onClick });
}

/** A real app would translate the reason, which never changes. */
function explain(error: Error): void {
  show("status", error instanceof TapeteError ? `${error.reason}: ${error.message}` : error.message);
}

function draw(table: Table, update: Update): void {
  if (update.view?.game.case !== "brisca") return;
  const view = update.view.game.value;
  const seat = table.seat ?? 0;
  const play = (move: string) => {
    show("moves");
    table.move(move).catch(explain);
  };
  show("trumps", SUITS[view.trump] ?? "");
  show("trick", named(view.trick.join(", ")));
  show("hand", named(view.hand.join(", ")));
  show("score", `${view.scores[seat]} to ${view.scores[(seat + 1) % 4]}`);
  show("status", update.waitingFor.includes(seat) ? "Your turn." : "Waiting for the others.");
  show("moves", ...update.legalMoves.map((move) => button(named(move), () => play(move))));
}

async function main(): Promise<void> {
  const server = new URLSearchParams(location.search).get("server") ?? "ws://127.0.0.1:7500";
  // Each tab is a guest of its own. With `localStorage` they would be one player, who outlives the tab.
  const client = new Client(server, { storage: sessionStorage });
  await client.signInGuest();
  const table = (await client.resume()) ?? (await client.join("brisca", { bots: true }));
  table.listen((update) => draw(table, update));

  const ending = await table.finished();
  if (!ending) return;
  const result = ending.winners.includes(table.seat ?? 0) ? "You won." : "You lost.";
  show("status", ending.voidReason ? `Called off: ${ending.voidReason}` : result);
  const playAgain = () => {
    table.forget();
    location.reload();
  };
  show("again", button("Play again", playAgain));

  const { verify } = await import("@tapete/sdk/checking");
  const { usedOwnSeed } = await verify(client, table);
  const seed = usedOwnSeed ? " Your seed is in it." : "";
  show("check", `The sealed log agrees with what you saw.${seed} Its moves were not replayed.`);
}

await main().catch(explain);
document.body.dataset.done = "";
