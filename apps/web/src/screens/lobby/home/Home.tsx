/** The first screen: every game by family, and what is going on. */

import { gameName } from "../../../session/offers";
import "../lobby.css";
import "./home.css";
import { type GameOffer, queues } from "@tapete/sdk";
import { Page } from "../../../frame/Page";
import { client } from "../../../session/client";
import { lobby } from "../../../words/screens/lobby";
import { families, playersIn, seatCounts, useFreshOffers } from "../catalogue";
import { usePolled } from "../live";
import { GamePicture } from "../pictures/GamePicture";
import { OwnTables } from "../private/OwnTables";
import { Highlights } from "./Highlights";

export function Home() {
  useFreshOffers();
  const waiting = usePolled(() => queues(client), []).value;
  return (
    <Page title={lobby.pick()}>
      <OwnTables />
      <div class="game-families">
        {families().map(({ family, games }) => (
          <section
            key={family}
            style={{ "--games": games.length, "--narrow": games.length % 3 ? 4 : 3 }}
            data-family={family}
          >
            <h2>{lobby[family]()}</h2>
            <ul class="lobby-list">
              {games.map((offer) => (
                <Tile
                  key={offer.id}
                  offer={offer}
                  waiting={playersIn(waiting, ({ game }) => game === offer.id)}
                />
              ))}
            </ul>
          </section>
        ))}
      </div>
      <Highlights />
    </Page>
  );
}

function Tile({ offer, waiting }: { offer: GameOffer; waiting: number }) {
  const news = offer.paused ? lobby.paused() : waiting > 0 && lobby.waitingCount({ count: waiting });
  return (
    <li class={`game-tile ${offer.paused ? "is-paused" : ""}`}>
      <GamePicture game={offer.id} />
      <a href={`/games/${offer.id}`} title={seatCounts(offer)}>
        {gameName(offer.id)}
      </a>
      {news && <span class="lobby-tag">{news}</span>}
    </li>
  );
}
