/** A game's page: every way to play it, and its rules. */

import { gameName } from "../../../session/offers";
import "./game.css";
import { type GameOffer, grants } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { Page } from "../../../frame/Page";
import { client } from "../../../session/client";
import { takeSeat } from "../../../session/seat";
import { useLoad } from "../../../ui/Loaded";
import { lobby } from "../../../words/screens/lobby";
import { queuing } from "../../../words/screens/queues";
import { NotFound } from "../../NotFound";
import Rules from "../../rules/Rules";
import { isSolo, offerOf, seatCounts, useFreshOffers } from "../catalogue";
import { Choice, EntryChoice, usualEntry } from "../fields";
import { GamePicture } from "../pictures/GamePicture";
import { Stakes } from "./Stakes";

const seatsPeople = (offer: GameOffer) => !offer.paused && !isSolo(offer);

export default function Game({ game }: { game: string }) {
  useFreshOffers();
  const offer = offerOf(game);
  if (!offer) return <NotFound />;
  return (
    <Page title={gameName(game)}>
      <div class="lobby-columns">
        <Ways key={game} offer={offer} />
        <div class="stack">
          {seatsPeople(offer) && (
            <a class="button lobby-main" href={`/games/${game}/private`}>
              {queuing.privateTable()}
            </a>
          )}
          <section class="panel stack" aria-label={queuing.rules()}>
            <h2>{queuing.rules()}</h2>
            <Rules game={game} />
            <div class="row lobby-actions">
              <a class="button" href={`/leaderboards/${game}`}>
                {queuing.leaderboard()}
              </a>
              <a class="button" href={`/watch?game=${game}`}>
                {lobby.watch()}
              </a>
            </div>
          </section>
        </div>
      </div>
    </Page>
  );
}

function Ways({ offer }: { offer: GameOffer }) {
  // In a game of pairs, to ask for any size of table is to ask for four.
  const sizes = offer.inPairs ? offer.seats : [0, ...offer.seats];
  const [seats, setSeats] = useState(offer.inPairs ? 4 : 0);
  const [entry, setEntry] = useState(usualEntry(offer));
  const playBots = () => takeSeat((wait) => client.join(offer.id, { ...wait, seats, entry, bots: true }));
  return (
    <div class="stack">
      <section class="panel stack game-start">
        <div class="game-banner">
          <GamePicture game={offer.id} />
          <p>
            {seatCounts(offer)}
            {offer.inPairs && ` · ${queuing.inPairs({ only: offer.seats.length === 1 })}`}
          </p>
        </div>
        {offer.paused ? (
          <p role="status">{queuing.paused()}</p>
        ) : (
          <>
            {offer.seats.length > 1 && !offer.room && (
              <Choice
                label={lobby.seats()}
                among={sizes}
                name={(size) => (size ? String(size) : queuing.anySeats())}
                value={seats}
                onChange={setSeats}
              />
            )}
            <EntryChoice offer={offer} value={entry} onChange={setEntry} />
            <button type="button" class="button primary lobby-main" onClick={playBots}>
              {isSolo(offer) || seats === 1 ? queuing.playAlone() : queuing.playBots()}
            </button>
            <small class="muted">
              {queuing.atOnce()} {offer.rewarded && <Reward />}
            </small>
          </>
        )}
      </section>
      {seatsPeople(offer) && offer.stakes.length > 0 && <Stakes {...{ offer, seats, entry }} />}
    </div>
  );
}

function Reward() {
  const { reward = 0n, rewardsLeft = 0n } = useLoad(() => grants(client), []).value ?? {};
  if (!reward) return null;
  if (!rewardsLeft) return <>{queuing.noMoreRewards()}</>;
  return <b class="gain">{queuing.reward({ reward: Math.min(Number(reward), Number(rewardsLeft)) })}</b>;
}
