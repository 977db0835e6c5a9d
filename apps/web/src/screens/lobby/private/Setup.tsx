/** Choosing the terms of a private table. */

import { type GameOffer, host } from "@tapete/sdk";
import { useId, useState } from "preact/hooks";
import { Page } from "../../../frame/Page";
import { client } from "../../../session/client";
import { gameName } from "../../../session/offers";
import { takeSeat } from "../../../session/seat";
import { words } from "../../../words";
import { lobby } from "../../../words/screens/lobby";
import { hosting } from "../../../words/screens/private-tables";
import { NotFound } from "../../NotFound";
import { offerOf } from "../catalogue";
import { Choice, EntryChoice, range, Tick, usualEntry } from "../fields";

const MOST_CHOICES = 8;

/** By game. If the server refuses the terms, the player comes back to the form as they left it. */
const drafts = new Map<string, ReturnType<typeof usualTerms>>();

function usualTerms(offer: GameOffer) {
  return {
    seats: offer.seats.findLast((count) => count <= 4) ?? offer.seats[0] ?? 0,
    stake: 0,
    botSeats: 0,
    entry: usualEntry(offer),
    waitForStart: offer.inPairs,
    options: {} as Record<string, number>,
  };
}

export default function Setup({ game }: { game: string }) {
  const offer = offerOf(game);
  if (!offer) return <NotFound />;
  return (
    <Page title={hosting.titleOf({ game: gameName(game) })}>
      <Form key={game} offer={offer} />
    </Page>
  );
}

function Form({ offer }: { offer: GameOffer }) {
  const [terms, setTerms] = useState(drafts.get(offer.id) ?? usualTerms(offer));
  const set =
    <Name extends keyof typeof terms>(name: Name) =>
    (value: (typeof terms)[Name]) =>
      setTerms((before) => ({ ...before, [name]: value }));
  const mostBots = Math.max(0, Math.min(terms.seats || 0, MOST_CHOICES) - 1);
  const botSeats = terms.stake ? 0 : Math.min(terms.botSeats, mostBots);
  const highest = offer.highestPrivateStake;
  const create = (event: Event) => {
    event.preventDefault();
    drafts.set(offer.id, terms);
    void takeSeat((wait) => host(client, offer.id, { ...wait, ...terms, botSeats }));
  };
  const seats = { label: lobby.seats(), value: terms.seats, onChange: set("seats") };
  return (
    <form class="panel stack lobby-narrow" onSubmit={create}>
      {offer.seats.length > MOST_CHOICES ? (
        <Whole {...seats} low={offer.seats[0] ?? 0} high={offer.seats.at(-1) ?? 0} />
      ) : (
        offer.seats.length > 1 && <Choice {...seats} among={offer.seats} />
      )}
      {highest > 0 && (
        <Whole label={hosting.stake()} low={0} high={highest} value={terms.stake} onChange={set("stake")} />
      )}
      {terms.stake ? (
        <small class="muted">{hosting.botsAreFree()}</small>
      ) : (
        <Choice
          label={hosting.bots()}
          among={range(0, mostBots)}
          value={botSeats}
          onChange={set("botSeats")}
        />
      )}
      <EntryChoice offer={offer} value={terms.entry} onChange={set("entry")} />
      <Tick label={hosting.waitForStart()} value={terms.waitForStart} onChange={set("waitForStart")} />
      {offer.options.length > 0 && <h2>{hosting.options()}</h2>}
      {offer.options.map(({ name, description, flag, low, high, value: usual }) => {
        const label = words.option(offer.id, name, description);
        const value = terms.options[name] ?? Number(usual);
        const onChange = (to: number | boolean) => set("options")({ ...terms.options, [name]: Number(to) });
        return flag ? (
          <Tick key={name} {...{ label, onChange }} value={value > 0} />
        ) : (
          <Whole key={name} {...{ label, low, high, value, onChange }} />
        );
      })}
      <button type="submit" class="button primary lobby-main">
        {hosting.create()}
      </button>
    </form>
  );
}

interface WholeProps {
  label: string;
  low: number | bigint;
  high: number | bigint;
  value: number;
  onChange(value: number): void;
}

/** The browser keeps the form from being sent with anything but a whole number in range. */
function Whole({ label, low, high, value, onChange }: WholeProps) {
  const id = useId();
  const [first] = useState(value);
  return (
    <div class="lobby-field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="number"
        inputMode="numeric"
        required
        min={String(low)}
        max={String(high)}
        defaultValue={first}
        aria-describedby={`${id}-range`}
        onInput={(event) => onChange(Math.trunc(event.currentTarget.valueAsNumber) || 0)}
      />
      <small id={`${id}-range`} class="muted">
        {hosting.range({ low, high })}
      </small>
    </div>
  );
}
