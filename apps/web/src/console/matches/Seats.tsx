/** What each seat of an ended match won or lost, and refunding a loss. */

import type { MatchEnded, SeatResult } from "@tapete/sdk/protos/v1/events";
import { type Loss, WalletService } from "@tapete/sdk/protos/v1/wallet";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { match } from "../../words/console/matches";
import { shared } from "../../words/console/parts";
import { changing } from "../../words/console/people";
import { Change } from "../parts/Change";
import { when } from "../parts/formats";
import { gain, note, Panel, tag } from "../parts/layout";
import { nameOr, names, PlayerLink } from "../parts/links";
import { useLive } from "../parts/reading";
import { Table } from "../parts/Table";
import { client } from "../session";

const { method } = WalletService;

export function Seats({ ended: { tableId, seats, stake, inPairs } }: { ended: MatchEnded }) {
  // The wallet pays a match a moment after it ends, and a colleague may refund it meanwhile.
  const found = useLive(() => client.call(method.listLosses, { tableId }), [tableId]);
  const { losses = [], leftToday } = found.value ?? {};
  const lossOf = ({ playerId }: SeatResult) => losses.find((loss) => loss.playerId === playerId);
  const about = (seat: SeatResult) => [
    <PlayerLink key="name" id={seat.playerId} />,
    seat.winner && [" ", tag(match.winner(), "good")],
    (seat.left || seat.away) && [" ", tag(seat.left ? match.left() : match.away(), "bad")],
    inPairs && note(match.partner({ seat: ((seats.indexOf(seat) + 2) % 4) + 1 })),
  ];
  return (
    <Panel title={match.seats()}>
      <Table
        rows={seats}
        columns={[
          [match.seat(), (seat) => seats.indexOf(seat) + 1],
          [shared.player(), about],
          [match.score(), ({ score }) => number(score), "figure"],
          stake > 0 && [shared.net(), ({ paid, forfeit, held }) => gain(paid + forfeit - held), "figure"],
          losses.length > 0 && [
            shared.actions(),
            (seat) => {
              const loss = lossOf(seat);
              return loss && <Refund {...{ tableId, loss, leftToday }} />;
            },
            "actions",
          ],
        ]}
      />
      {found.problem && <Loaded from={found}>{() => null}</Loaded>}
      {losses.map(
        ({ playerId, amount, refundedMs, who, why }) =>
          refundedMs > 0 && (
            <p key={playerId} class="callout">
              {match.wasRefunded({
                name: nameOr(names.get(playerId), playerId),
                amount,
                who,
                why,
                when: when(refundedMs),
              })}
            </p>
          ),
      )}
      {losses.length > 0 && leftToday !== undefined && <p class="muted">{match.leftToday({ leftToday })}</p>}
    </Panel>
  );
}

function Refund({ tableId, loss, leftToday }: { tableId: string; loss: Loss; leftToday?: bigint }) {
  const { playerId, amount, refundedMs } = loss;
  const name = nameOr(names.get(playerId), playerId);
  if (refundedMs) return tag(match.refunded());
  if (leftToday !== undefined && amount > leftToday) return note(match.overLimit());
  return (
    <Change
      isForSupport
      label={match.refund()}
      subject={name}
      says={[match.refundSays({ name, amount }), leftToday && match.leftToday({ leftToday })].join(" ")}
      whyHint={changing.ledgerHint()}
      make={async ({ why }) => {
        const { balance } = await client.call(method.refundSeat, { tableId, playerId, why });
        return changing.hasNow({ name, balance });
      }}
    />
  );
}
