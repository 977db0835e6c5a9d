import { offers } from "../../session/account";
import { Page } from "../../ui/Page";
import { words } from "../../words";
import { lobby } from "../../words/lobby";

export function Home() {
  return (
    <Page title={lobby.games()}>
      <div class="row">
        {offers.value.map(({ id, name }) => (
          <a key={id} class="button" href={`/games/${id}`}>
            {words.game(id, name)}
          </a>
        ))}
      </div>
    </Page>
  );
}
