import { announce, announcements, withdrawAnnouncement } from "@tapete/sdk";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { telling } from "../../words/console/running";
import { Change } from "../parts/Change";
import { choice, text } from "../parts/fields";
import { at, Panel, Screen } from "../parts/layout";
import { useRead } from "../parts/reading";
import { LoadedTable } from "../parts/Table";
import { client } from "../session";

const SPANS = Object.fromEntries([
  ...[1, 6].map((count) => [count, shared.hours({ count })]),
  ...[1, 7, 30].map((count) => [count * 24, shared.days({ count })]),
]);

export function Announcements() {
  const found = useRead(() => announcements(client));
  const announcing = (
    <Change
      label={telling.announce()}
      says={telling.announceSays()}
      tone="primary"
      fields={{
        words: text(telling.text(), { maxLength: 500 }),
        hours: choice(shared.howLong(), SPANS, "24"),
      }}
      make={({ words, hours, why, key }) =>
        announce(client, words, why, { seconds: Number(hours) * 3600, key })
      }
    />
  );
  return (
    <Screen title={menu.announcements()} about={telling.about()} actions={announcing}>
      <Panel>
        <LoadedTable
          from={found}
          empty={telling.none()}
          columns={[
            [telling.text(), (each) => each.text, "prose"],
            [shared.until(), ({ expiresMs }) => at(expiresMs)],
            [
              shared.actions(),
              (each) => (
                <Change
                  label={telling.withdraw()}
                  says={telling.withdrawSays({ text: each.text })}
                  make={({ why }) => withdrawAnnouncement(client, each.id, why)}
                />
              ),
              "actions",
            ],
          ]}
        />
      </Panel>
    </Screen>
  );
}
