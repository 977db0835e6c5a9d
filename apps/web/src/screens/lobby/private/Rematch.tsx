import { rematch, rematchOffer } from "@tapete/sdk";
import { Page } from "../../../frame/Page";
import { client } from "../../../session/client";
import { Loaded, useLoad } from "../../../ui/Loaded";
import { hosting } from "../../../words/screens/private-tables";
import { SeatOffer } from "./Terms";

export default function Rematch({ tableId }: { tableId: string }) {
  const offered = useLoad(() => rematchOffer(client, tableId), [tableId]);
  return (
    <Page title={hosting.rematch()}>
      <Loaded from={offered}>
        {(terms) => <SeatOffer terms={terms} sit={(options) => rematch(client, tableId, options)} />}
      </Loaded>
    </Page>
  );
}
