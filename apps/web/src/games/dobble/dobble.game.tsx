import "./dobble.css";
import type { DobbleView } from "@tapete/sdk/protos/games/v1/dobble";
import { Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { dobble } from "../../words/games/dobble";
import { nameOf, Picture, RoundCard } from "./RoundCard";

function Board({ view, moves, play, events }: BoardProps<DobbleView>) {
  const { seat: own, names, canPlay } = useTable();
  const { centre, tops, shutOut } = view;
  const nearSeat = own ?? 0;
  const near = tops[nearSeat];
  const isShutOut = shutOut.includes(nearSeat);
  const [taken] = eventsNamed(events, "DobbleTaken");
  const nearName = own === undefined ? dobble.cardOf({ name: names[nearSeat] ?? "" }) : dobble.own();
  const calls = centre && {
    isLit: moves.has("match"),
    onCall: (symbol: number) => play(`match ${symbol} ${centre.number}`),
  };
  return (
    <Felt
      inRow
      seatDetails={(seat) => ({
        score: view.scores[seat],
        holds: seat !== nearSeat && tops[seat] && (
          <div class={`dobble-held ${shutOut.includes(seat) ? "shut-out" : ""}`}>
            <RoundCard key={tops[seat].number} card={tops[seat]} />
            {shutOut.includes(seat) && <span class="unseen">{dobble.wrong()}</span>}
          </div>
        ),
      })}
      actions={canPlay && <p class="dobble-prompt">{isShutOut ? dobble.shutOut() : dobble.prompt()}</p>}
    >
      <div class="dobble">
        <div class="dobble-centre" data-place="pile">
          {centre && <RoundCard key={centre.number} card={centre} name={dobble.centre()} />}
        </div>
        <div class={`dobble-near ${isShutOut ? "shut-out" : ""}`}>
          {near && (
            <RoundCard key={near.number} card={near} name={nearName} calls={canPlay ? calls : undefined} />
          )}
        </div>
        {centre && (
          <p class="dobble-label centre-label">
            <b>{dobble.centre()}</b>
            {dobble.left({ count: view.pile })}
          </p>
        )}
        <p class="dobble-label near-label">
          {taken && (
            <span class="dobble-called">
              <Picture symbol={taken.symbol} />
              {dobble.called({ symbol: nameOf(taken.symbol) })}
            </span>
          )}
          <b>{nearName}</b>
        </p>
      </div>
    </Felt>
  );
}

export default { Board, Why: () => <p>{dobble.why()}</p> } satisfies Game<DobbleView>;
