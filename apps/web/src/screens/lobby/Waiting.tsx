import { seat } from "../../session/seat";
import { Loading } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { common } from "../../words/common";
import { lobby } from "../../words/lobby";

export default function Waiting() {
  const now = seat.value;
  return (
    <Page title={lobby.waiting()}>
      {now.kind === "finding" && <Loading />}
      {now.kind === "none" && <p class="notice">{lobby.notWaiting()}</p>}
      {now.kind === "waiting" && (
        <button type="button" class="button" onClick={now.cancel}>
          {common.cancel()}
        </button>
      )}
    </Page>
  );
}
