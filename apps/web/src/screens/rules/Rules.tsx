/** A game's rules in brief: its aim, and then a few points. It has no heading of its own. */

import "./rules.css";
import { offers } from "../../session/offers";
import { rules } from "../../words/screens/rules";
import { cardRules } from "../../words/screens/rules-cards";
import { trickRules } from "../../words/screens/rules-tricks";

const { chinchonAim, chinchonExpressAim, chinchonPlay, ...otherCardGames } = cardRules;

const TEXTS = new Map<string, () => string>(
  Object.entries({
    ...trickRules,
    ...otherCardGames,
    chinchon: () => `${chinchonAim()}\n${chinchonPlay()}`,
    "chinchon-express": () => `${chinchonExpressAim()}\n${chinchonPlay()}`,
    domino: () => `${rules.dominoAim()}\n${rules.dominoPlay()}`,
    "domino-express": () => `${rules.dominoExpressAim()}\n${rules.dominoPlay()}`,
    bingo90: () => rules.bingo({ balls: "90", numbers: 15, call: 59 }),
    bingo75: () => rules.bingo({ balls: "75", numbers: 24, call: 44 }),
    bingo60: () => rules.bingo({ balls: "60", numbers: 16, call: 41 }),
    ludo: rules.ludo,
    horses: rules.horses,
    memory: rules.memory,
    simon: rules.simon,
    dobble: rules.dobble,
  }),
);

export default function Rules({ game }: { game: string }) {
  const text = TEXTS.get(game);
  if (!text) return <p>{rules.none()}</p>;
  const [aim, ...points] = text().split(/\n\s*/);
  return (
    <div class="brief-rules stack">
      <p>
        <strong>{aim}</strong>
      </p>
      <ul>
        {points.map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
      {offers.value.some(({ id, options }) => id === game && options.length) && (
        <small class="muted">{rules.usual()}</small>
      )}
    </div>
  );
}
