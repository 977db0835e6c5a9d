/** The four rounds, each with what is riding on it. */

import {
  type MusBetting,
  MusBettingState,
  MusPhase,
  MusRound,
  type MusView,
} from "@tapete/sdk/protos/games/v1/mus";
import { useTable } from "../../board/table-context";
import { mus } from "../../words/games/mus";
import { table } from "../../words/table";

export const ROUND_CODES = ["", "big", "small", "pairs", "game", "point"];

export function Rounds({ view }: { view: MusView }) {
  const { words } = useTable();
  const isPoint = view.rounds.some(({ round }) => round === MusRound.POINT);
  const rounds = [MusRound.BIG, MusRound.SMALL, MusRound.PAIRS, isPoint ? MusRound.POINT : MusRound.GAME];
  return (
    <div class="mus-rounds">
      {view.phase !== MusPhase.BETTING && (
        <p aria-current="step">{view.phase === MusPhase.MUS ? mus.asking() : mus.discarding()}</p>
      )}
      <ol aria-label={mus.rounds()}>
        {rounds.map((round) => {
          const betting = view.rounds.find((each) => each.round === round);
          return (
            <li key={round} aria-current={betting?.state === MusBettingState.OPEN ? "step" : undefined}>
              <b>{words.say(`term.${ROUND_CODES[round]}`)}</b>
              {betting && <Standing betting={betting} />}
            </li>
          );
        })}
      </ol>
    </div>
  );
}

function Standing({ betting }: { betting: MusBetting }) {
  const { state, stake, ordago, bettor, ifRefused: points, seats } = betting;
  const { seat: own, names } = useTable();
  const lines = (): string[] => {
    if (state === MusBettingState.UNCONTESTED) return [seats.length ? mus.uncontested() : mus.nobody()];
    if (state === MusBettingState.PASSED) return [mus.passed()];
    if (state === MusBettingState.SEEN) return [ordago ? mus.ordagoSeen() : mus.seen({ stake })];
    if (bettor === undefined) return [mus.open()];
    if (state === MusBettingState.OPEN) {
      return [ordago ? mus.ordago() : mus.stones({ count: stake }), mus.ifRefused({ points })];
    }
    const side = own === undefined ? names[bettor] : (own - bettor) % 2 ? table.them() : table.us();
    return [mus.refused(), `+${points} ${side}`];
  };
  const [main, detail] = lines();
  return (
    <span>
      {main} {detail && <small>{detail}</small>}
    </span>
  );
}
