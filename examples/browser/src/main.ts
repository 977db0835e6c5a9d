// Draws Brisca. The server sends the view and the legal moves, so the page knows no rules.
import type { Update } from "../gen/tapete/v1/table_pb";
import { explain, signIn } from "./api";
import { Seat } from "./seat";

const SUITS: Record<string, string> = { o: "coins", c: "cups", e: "swords", b: "clubs" };
const named = (text: string) => text.replace(/(\d+)([oceb])/g, (_, rank, suit) => `${rank} of ${SUITS[suit]}`);
const write = (id: string, text: string) => (document.getElementById(id)!.textContent = text);
const moves = document.getElementById("moves")!;

function draw(seat: Seat, update: Update) {
  if (update.view?.game.case !== "brisca") return;
  const view = update.view.game.value;
  write("trumps", SUITS[view.trump]);
  write("trick", named(view.trick.join(", ")));
  write("hand", named(view.hand.join(", ")));
  write("score", `${view.scores[seat.number]} to ${view.scores[(seat.number + 1) % 4]}`);
  write("status", update.waitingFor.includes(seat.number) ? "Your turn." : "Waiting for the others.");
  moves.replaceChildren(...update.legalMoves.map((move) => button(seat, move, update.seq)));
}

function button(seat: Seat, move: string, seq: bigint) {
  const element = document.createElement("button");
  element.textContent = named(move);
  element.onclick = async () => {
    moves.replaceChildren();
    const problem = await seat.move(move, seq).then((refusal) => refusal?.sentence, explain);
    if (problem) write("status", problem);
  };
  return element;
}

try {
  const asked = new URLSearchParams(location.search);
  const api = await signIn(asked.get("server") ?? "http://127.0.0.1:7500", asked.get("protocol") ?? "connect");
  const seat = await Seat.join(api, "brisca");
  const ending = await seat.follow((update) => draw(seat, update));
  const result = ending.winners.includes(seat.number) ? "You won." : "You lost.";
  write("status", ending.voidReason ? `Called off: ${ending.voidReason}` : result);
} catch (error) {
  write("status", explain(error));
}
document.body.dataset.done = "";
