/** A private table by its link, or by a code that the player types. */

import "./private.css";
import { accept, invitation } from "@tapete/sdk";
import { useId, useState } from "preact/hooks";
import { Page } from "../../../frame/Page";
import { client } from "../../../session/client";
import { go } from "../../../session/navigation";
import { Loaded, useLoad } from "../../../ui/Loaded";
import { lobby } from "../../../words/screens/lobby";
import { hosting } from "../../../words/screens/private-tables";
import { OwnTables } from "./OwnTables";
import { SeatOffer } from "./Terms";

export default function Join({ code }: { code?: string }) {
  if (code) return <Invited code={code} />;
  return (
    <Page title={lobby.joinByCode()}>
      <CodeForm />
      <OwnTables />
    </Page>
  );
}

function Invited({ code }: { code: string }) {
  const found = useLoad(() => invitation(client, code), [code]);
  return (
    <Page title={hosting.title()}>
      <div class="stack lobby-narrow">
        <Loaded from={found}>
          {(terms) => <SeatOffer terms={terms} sit={(options) => accept(client, code, options)} />}
        </Loaded>
        {found.problem && <CodeForm />}
      </div>
    </Page>
  );
}

function CodeForm() {
  const [typed, setTyped] = useState("");
  const id = useId();
  const find = (event: Event) => {
    event.preventDefault();
    const code = typed.replace(/.*\/join\//, "").replace(/[^a-z\d]/gi, ""); // a whole link may be pasted
    if (code) go(`/join/${code.toUpperCase()}`);
  };
  return (
    <form class="panel stack lobby-narrow" onSubmit={find}>
      <div class="lobby-field">
        <label for={id}>{hosting.code()}</label>
        <input
          id={id}
          class="table-code"
          required
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <small class="muted">{hosting.codeHint()}</small>
      </div>
      <button type="submit" class="button primary">
        {hosting.find()}
      </button>
    </form>
  );
}
