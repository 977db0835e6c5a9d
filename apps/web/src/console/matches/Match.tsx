/** One match: its result and replay once it has ended, and until then its table as a spectator sees it. */

import "./match.css";
import { TapeteError } from "@tapete/sdk";
import { RecordService } from "@tapete/sdk/protos/v1/records";
import { TableService } from "@tapete/sdk/protos/v1/table";
import { Loaded } from "../../ui/Loaded";
import { shared } from "../../words/console/parts";
import { Screen } from "../parts/layout";
import { useAgain, useRead } from "../parts/reading";
import { client } from "../session";
import { EndedMatch } from "./EndedMatch";
import { LiveMatch } from "./LiveMatch";

const LOOK_AGAIN_MS = 2000;

async function find(tableId: string) {
  try {
    return { ended: (await client.call(RecordService.method.getEndedMatch, { tableId })).match };
  } catch (error) {
    if (!(error instanceof TapeteError && error.reason === "UNKNOWN_TABLE")) throw error;
    return { live: await client.call(TableService.method.inspectTable, { tableId }) };
  }
}

export default function Match({ id }: { id: string }) {
  const found = useRead(() => find(id), [id]);
  const { ended, live } = found.value ?? {};
  useAgain(found, live && LOOK_AGAIN_MS);
  if (ended) return <EndedMatch key={id} ended={ended} />;
  if (live) return <LiveMatch key={id} id={id} live={live} />;
  return (
    <Screen title={shared.match()}>
      <Loaded from={found}>{() => null}</Loaded>
    </Screen>
  );
}
