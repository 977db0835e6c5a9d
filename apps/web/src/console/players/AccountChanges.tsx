/** What an operator can do to an account. */

import { deleteAccount, downloadOwnData, reinstatePlayer, resetName } from "@tapete/sdk";
import type { Account } from "@tapete/sdk/protos/v1/accounts";
import { LobbyAdminService } from "@tapete/sdk/protos/v1/lobby_admin";
import { ProfileService } from "@tapete/sdk/protos/v1/profiles";
import { saveFile } from "../../ui/save-file";
import { shared } from "../../words/console/parts";
import { changing } from "../../words/console/people";
import { Change } from "../parts/Change";
import { choice, moment, onlyIf, text } from "../parts/fields";
import { DAY_MS } from "../parts/formats";
import { nameOr, names } from "../parts/links";
import { client } from "../session";

export function AccountChanges({ account: { playerId, displayName, suspended } }: { account: Account }) {
  const subject = nameOr(displayName, playerId);
  const forgetName = () => names.forget(playerId);
  const spans = {
    ...Object.fromEntries([1, 7, 30].map((count) => [count, shared.days({ count })])),
    until: changing.untilTime(),
    always: changing.forGood(),
  };
  return (
    <>
      <Change
        label={changing.rename()}
        subject={subject}
        says={changing.renameSays()}
        fields={{ name: text(changing.newName()) }}
        make={({ name, why }) =>
          client
            .call(ProfileService.method.renamePlayer, { playerId, displayName: name, why })
            .then(forgetName)
        }
      />
      {displayName && (
        <Change
          label={changing.resetName()}
          subject={subject}
          says={changing.resetNameSays()}
          make={({ why }) => resetName(client, playerId, why).then(forgetName)}
        />
      )}
      <Change
        label={changing.download()}
        subject={subject}
        says={changing.downloadSays()}
        make={async ({ why }) =>
          saveFile(await downloadOwnData(client, playerId, why), `player-${playerId}.json`)
        }
      />
      {suspended && (
        <Change
          label={changing.reinstate()}
          subject={subject}
          says={changing.reinstateSays()}
          make={({ why }) => reinstatePlayer(client, playerId, why)}
        />
      )}
      <Change
        label={suspended ? changing.suspendAnew() : changing.suspend()}
        subject={subject}
        says={changing.suspendSays()}
        tone="grave"
        fields={{
          span: choice(shared.howLong(), spans),
          until: onlyIf("span", "until", moment(shared.until())),
        }}
        make={({ span, until, why }) => {
          const untilMs = until ?? (span === "always" ? 0n : BigInt(Date.now() + Number(span) * DAY_MS));
          return client.call(LobbyAdminService.method.suspendPlayer, { playerId, untilMs, why });
        }}
      />
      <Change
        label={changing.delete()}
        subject={subject}
        says={changing.deleteSays()}
        tone="grave"
        make={({ why }) => deleteAccount(client, playerId, why).then(forgetName)}
      />
    </>
  );
}
