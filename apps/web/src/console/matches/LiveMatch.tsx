import { Phase } from "@tapete/sdk";
import { type InspectTableResponse, type SeatInfo, TableService } from "@tapete/sdk/protos/v1/table";
import { useMemo } from "preact/hooks";
import { gameName } from "../../session/offers";
import { FrameView } from "../../table/FrameView";
import { frameOf } from "../../table/frames";
import { number } from "../../words";
import { match } from "../../words/console/matches";
import { shared } from "../../words/console/parts";
import { Change } from "../parts/Change";
import { at, Facts, Panel, Screen, tag } from "../parts/layout";
import { names, PlayerLink } from "../parts/links";
import { Table } from "../parts/Table";
import { client } from "../session";

export function LiveMatch({ id, live: { update, fault } }: { id: string; live: InspectTableResponse }) {
  const info = update?.table;
  const frame = useMemo(() => update && { ...frameOf(update), isLooking: false }, [update?.seq]);
  const title = info ? gameName(info.game) : shared.match();
  const people = info?.seats.map(
    ({ playerId }, seat) => [seat, { displayName: names.get(playerId) ?? "" }] as const,
  );
  const state = update?.ending
    ? match.justOver()
    : update?.phase === Phase.GATHERING
      ? match.gathering()
      : match.live();
  const voiding = (
    <Change
      label={match.void()}
      subject={title}
      says={match.voidSays()}
      whyHint={match.voidHint()}
      tone="grave"
      make={({ why }) => client.call(TableService.method.void, { tableId: id, why })}
    />
  );
  return (
    <Screen title={title} actions={!update?.ending && voiding}>
      <Facts
        facts={[
          [shared.id(), <code key="id">{id}</code>],
          [shared.state(), !fault && tag(state, "good")],
          [match.table(), info && (info.private ? match.private() : match.public())],
          [shared.stake(), info && number(info.stake)],
          [match.lastStep(), update && at(update.timeMs)],
        ]}
      />
      {fault && <p class="callout bad">{match.setAside({ fault })}</p>}
      {info && frame && (
        <div class="match">
          <Panel title={match.seats()}>
            <Table
              rows={info.seats}
              columns={[
                [match.seat(), (seat) => info.seats.indexOf(seat) + 1],
                [shared.player(), ({ playerId }) => <PlayerLink id={playerId} />],
                [shared.state(), presenceOf],
              ]}
            />
          </Panel>
          <Panel title={match.board()} about={match.asSpectator()}>
            {frame.update.view ? (
              <div class="live-board">
                <FrameView info={info} people={new Map(people)} frame={frame} />
              </div>
            ) : (
              <p class="notice">{match.notBegun()}</p>
            )}
          </Panel>
        </div>
      )}
    </Screen>
  );
}

function presenceOf({ left, away, ready, bot }: SeatInfo) {
  if (left || away) return tag(left ? match.left() : match.away(), "bad");
  return ready || bot ? match.present() : match.notReady();
}
