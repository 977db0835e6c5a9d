import { OperationsService } from "@tapete/sdk/protos/v1/operations";
import { useLocation } from "preact-iso";
import { gameName } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { settings } from "../../words/console/settings";
import { Change } from "../parts/Change";
import { Filters } from "../parts/Filters";
import { when } from "../parts/formats";
import { note, Panel, Screen } from "../parts/layout";
import { gameChoices } from "../parts/links";
import { useRead } from "../parts/reading";
import { type Columns, Table } from "../parts/Table";
import { client, hasRole } from "../session";
import { fieldFor, readSettings, type Setting, shown } from "./live-settings";

const isGamesOwn = ({ game, key, value, changedMs }: Setting) =>
  game && (value !== (key === "offered" ? "true" : "null") || changedMs > 0);

export function Settings() {
  const { game = "" } = useLocation().query;
  const found = useRead(readSettings);
  const games = gameChoices(found.value?.map((each) => each.game).filter(Boolean));
  return (
    <Screen title={menu.settings()} about={settings.about()}>
      <Filters fields={{ game: { label: settings.for(), choices: [["", shared.allGames()], ...games] } }} />
      <Loaded from={found}>
        {(all) => (
          <>
            <Panel title={game ? gameName(game) : shared.allGames()}>
              <Table
                rows={all.filter((each) => each.game === game)}
                columns={columns(false)}
                empty={settings.none()}
              />
            </Panel>
            {!game && (
              <Panel title={settings.exceptions()}>
                <Table
                  rows={all.filter(isGamesOwn)}
                  columns={columns(true)}
                  empty={settings.noExceptions()}
                />
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

const fullName = ({ game, label }: Setting) => (game ? `${gameName(game)} · ${label}` : label);

function inForce(setting: Setting) {
  const general = setting.value === "null" && setting.general;
  return [<b key="value">{shown(setting, general || setting.value)}</b>, general && note(settings.notOwn())];
}

function columns(isMixed: boolean): Columns<Setting> {
  const named = (each: Setting) => [
    <b key="name" title={each.name}>
      {isMixed ? fullName(each) : each.label}
    </b>,
    !isMixed && note(each.meaning),
  ];
  const changed = (each: Setting) =>
    each.changedMs > 0 && [
      settings.startedWith({ value: shown(each, each.startedWith) }),
      note(`${each.changedBy}, ${when(each.changedMs)}`),
    ];
  return [
    [settings.setting(), named, "prose"],
    [settings.value(), inForce],
    [settings.changed(), changed],
    hasRole("operator") && [shared.actions(), (each) => <Editor setting={each} />, "actions"],
  ];
}

function Editor({ setting }: { setting: Setting }) {
  const { service, name, meaning, value, startedWith, changedMs } = setting;
  const change = (why: string, value?: string) =>
    client.call(OperationsService.method.changeSetting, { service, name, value, why }, { service });
  const effect = service === "lobby" ? settings.lobbyEffect() : settings.effect();
  return (
    <>
      {changedMs > 0 && (
        <Change
          label={settings.reset()}
          subject={fullName(setting)}
          says={`${settings.resetSays({ value: shown(setting, startedWith) })} ${effect}`}
          make={({ why }) => change(why)}
        />
      )}
      <Change
        label={shared.change()}
        subject={fullName(setting)}
        says={`${meaning} ${settings.isNow({ value: shown(setting, value) })} ${effect}`}
        fields={{ typed: fieldFor(setting) }}
        make={({ typed, why }) => change(why, Array.isArray(typed) ? `[${typed}]` : String(typed))}
      />
    </>
  );
}
