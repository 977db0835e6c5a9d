/** The controls with which terms are chosen. */

import { FriendState, friends, type GameOffer } from "@tapete/sdk";
import { useId } from "preact/hooks";
import { client } from "../../session/client";
import { gameName } from "../../session/offers";
import { useLoad } from "../../ui/Loaded";
import { nameOf } from "../../ui/PlayerName";
import { lobby } from "../../words/screens/lobby";
import { families } from "./catalogue";
import { collect } from "./live";

interface Field<Value> {
  value: Value;
  onChange(value: Value): void;
}

interface ChoiceProps<Value> extends Field<Value> {
  label: string;
  among: readonly Value[];
  name?(value: Value): string;
  hidesLabel?: boolean;
}

/** One of a few, side by side. */
export function Choice<Value>({
  label,
  among,
  name = String,
  hidesLabel,
  value,
  onChange,
}: ChoiceProps<Value>) {
  const group = useId();
  return (
    <fieldset class="lobby-choice">
      <legend class={hidesLabel ? "unseen" : ""}>{label}</legend>
      <div>
        {among.map((each) => (
          <label key={String(each)}>
            <input type="radio" name={group} checked={each === value} onChange={() => onChange(each)} />
            {name(each)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Tick({ label, value, onChange }: Field<boolean> & { label: string }) {
  return (
    <label class="lobby-tick">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export const range = (low: number, high: number) => Array.from({ length: high - low + 1 }, (_, n) => low + n);

/** How many times a seat pays the stake, unless its player chooses otherwise. 0 where they cannot choose. */
export function usualEntry({ entry, banked }: GameOffer): number {
  return entry && !banked && entry.low < entry.high ? Number(entry.value) : 0;
}

/** Bingo cards. */
export function EntryChoice({ offer, ...field }: Field<number> & { offer: GameOffer }) {
  if (!(offer.entry && usualEntry(offer))) return null;
  const [low, high] = [Number(offer.entry.low), Number(offer.entry.high)];
  const label = offer.entry.name === "cards" ? lobby.bingoCards() : offer.entry.description;
  return <Choice label={label} among={range(low, Math.min(high, low + 7))} {...field} />;
}

/** `none` names the choice of no game, if there is to be one. */
export function GameSelect({ none, value, onChange }: Field<string> & { none?: string }) {
  return (
    <select aria-label={lobby.game()} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {none && <option value="">{none}</option>}
      {families().map(({ family, games }) => (
        <optgroup key={family} label={lobby[family]()}>
          {games.map(({ id }) => (
            <option key={id} value={id}>
              {gameName(id)}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

export function useFriends() {
  const listed = useLoad(() => collect(friends(client)), []);
  return listed.value?.filter(({ state }) => state === FriendState.FRIEND) ?? [];
}

/** It is shown only to a player who has friends. */
export function PartnerSelect({ value, onChange }: Field<string>) {
  const known = useFriends();
  const id = useId();
  if (!known.length) return null;
  return (
    <div class="lobby-field">
      <label for={id}>{lobby.partner()}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        <option value="">{lobby.anyPartner()}</option>
        {known.map(({ playerId }) => (
          <option key={playerId} value={playerId}>
            {nameOf(playerId)}
          </option>
        ))}
      </select>
      {value && <small class="muted">{lobby.partnerHint()}</small>}
    </div>
  );
}
