import { offers } from "../../session/account";
import { client } from "../../session/client";
import { takeSeat } from "../../session/seat";
import { Page } from "../../ui/Page";
import { words } from "../../words";
import { lobby } from "../../words/lobby";
import { NotFound } from "../NotFound";

export default function Game({ game }: { game: string }) {
  const offer = offers.value.find(({ id }) => id === game);
  if (!offer) return <NotFound />;
  const play = (stake: bigint) => takeSeat((wait) => client.join(game, { ...wait, stake, bots: true }));
  return (
    <Page title={words.game(game, offer.name)}>
      <div class="row">
        <button type="button" class="button primary" onClick={() => play(0n)}>
          {lobby.playBots()}
        </button>
        {offer.stakes.filter(Boolean).map((stake) => (
          <button key={String(stake)} type="button" class="button" onClick={() => play(stake)}>
            {lobby.playFor({ stake })}
          </button>
        ))}
      </div>
    </Page>
  );
}
