/** Links to the console's own pages. Names need not be unique, so a player's link has their id as its title. */

import { displayNames } from "@tapete/sdk";
import { gameName, offers } from "../../session/offers";
import { lookup } from "../../ui/lookup";
import { common } from "../../words/common";
import { shared } from "../../words/console/parts";
import { client } from "../session";

const MOST_NAMED = 4;

export const names = lookup(async (players) => new Map(Object.entries(await displayNames(client, players))));

export const shortId = (id: string) => (/^[0-9a-f]{24}$/.test(id) ? id.slice(0, 8) : id);
export const nameOr = (name: string | undefined, id: string) => name || shared.noName({ id: shortId(id) });

/** Without a `name`, it is looked up. A house bot has no id. */
export function PlayerLink({ id, name }: { id: string; name?: string }) {
  if (!id) return <span class="muted">{common.bot()}</span>;
  return (
    <a href={`/console/players/${id}`} title={id}>
      <bdi>{nameOr(name ?? names.get(id), id)}</bdi>
    </a>
  );
}

export function PlayerLinks({ ids }: { ids: string[] }) {
  const named = ids.slice(0, MOST_NAMED);
  return (
    <>
      {named.map((id, index) => [index > 0 && ", ", <PlayerLink key={index} id={id} />])}
      {ids.length > named.length && ` ${shared.andMore({ count: ids.length - named.length })}`}
    </>
  );
}

export function matchLink(tableId: string, text = shortId(tableId)) {
  return (
    tableId && (
      <a class="unbroken" href={`/console/matches/${tableId}`}>
        {text}
      </a>
    )
  );
}

/** For a field's `choices`, in the order of their names. */
export function gameChoices(games = offers.value.map(({ id }) => id)): [string, string][] {
  return [...new Set(games)]
    .map((id): [string, string] => [id, gameName(id)])
    .sort(([, one], [, other]) => one.localeCompare(other));
}
