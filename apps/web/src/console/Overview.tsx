import { FigureService } from "@tapete/sdk/protos/v1/figures";
import { gameName } from "../session/offers";
import { Loaded, Loading } from "../ui/Loaded";
import { list, number } from "../words";
import { figures } from "../words/console/figures";
import { menu, overview } from "../words/console/frame";
import { cheating } from "../words/console/people";
import { ReportList } from "./cheating/Reports";
import { DAY_MEASURES } from "./figures/measures";
import { daysAgo } from "./parts/formats";
import { Facts, Panel, Screen } from "./parts/layout";
import { useLive } from "./parts/reading";
import { PlayerSearch } from "./players/Players";
import { Services } from "./running/Health";
import { useWebhooks } from "./running/Webhooks";
import { client, hasRole } from "./session";
import { status } from "./status";

const linked = (path: string, text: string) => <a href={`/console/${path}`}>{text}</a>;

export function Overview() {
  const now = status.value;
  const today = useLive(() => client.call(FigureService.method.getFigures, { firstDay: daysAgo(0) }));
  return (
    <Screen title={menu.overview()}>
      <PlayerSearch />
      <div class="halves">
        <Panel title={overview.now()}>
          {now ? (
            <Facts
              isLarge
              facts={[
                [overview.liveMatches(), linked("matches", number(now.liveMatches))],
                [overview.waiting(), number(now.waitingTickets)],
                [cheating.openReports(), linked("reports", number(now.openReports))],
              ]}
            />
          ) : (
            <Loading />
          )}
          {now && now.pausedGames.length > 0 && (
            <p class="callout">
              {linked("games", overview.paused({ games: list(now.pausedGames.map(gameName)) }))}
            </p>
          )}
        </Panel>
        <Panel title={menu.health()} actions={linked("health", overview.more())}>
          <Services />
          {hasRole("operator") && <FailingWebhooks />}
        </Panel>
      </div>
      <Panel title={overview.today()} actions={linked("figures", overview.allFigures())}>
        <Loaded from={today}>
          {({ days, catchingUp }) => (
            <>
              {catchingUp && <p class="callout">{figures.catchingUp()}</p>}
              <Facts
                isLarge
                facts={DAY_MEASURES.map((each) => [figures[each](), number(days.at(-1)?.[each] ?? 0)])}
              />
              {(days.at(-1)?.houseResult ?? 0) < 0 && <p class="muted">{overview.housePays()}</p>}
            </>
          )}
        </Loaded>
      </Panel>
      <Panel title={cheating.openReports()}>
        <ReportList state="open" atFirst={5} />
      </Panel>
    </Screen>
  );
}

function FailingWebhooks() {
  const failing = useWebhooks().value?.filter(({ failures }) => failures) ?? [];
  return failing.map(({ name }) => (
    <p key={name} class="callout bad">
      {linked("webhooks", overview.webhookFails({ name }))}
    </p>
  ));
}
