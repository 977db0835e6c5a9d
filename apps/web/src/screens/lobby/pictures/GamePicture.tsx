/** Each game's small picture, on a grid of 120 by 90. It is decoration: the game's name always goes with it. */

import "./pictures.css";
import type { ComponentChildren } from "preact";
import { CardBack } from "../../../art/CardBack";
import { frenchPack } from "../../../art/french";
import { spanishPack } from "../../../art/spanish";
import { familyOf } from "../catalogue";
import {
  At,
  Bingo,
  Chip,
  ColourCards,
  Die,
  Dobble,
  Horses,
  Kittens,
  Lightning,
  Ludo,
  Simon,
  Tiles,
} from "./pieces";

const [SPANISH, FRENCH] = [spanishPack(), frenchPack()];

/** `?` is a card face down. Its middle is at the origin. */
function Card({ pack, code }: { pack: typeof FRENCH; code: string }) {
  return (
    <svg x="-20" y="-30" width="40" height="60" aria-hidden="true">
      {code === "?" ? <CardBack /> : <pack.Face code={code} />}
    </svg>
  );
}

function fan(pack: typeof FRENCH, cards: string) {
  const codes = cards.split(" ");
  const spread = codes.length > 3 ? 12 : codes.length > 2 ? 15 : 19;
  return codes.map((code, index) => (
    <g key={code} transform={`rotate(${(index - (codes.length - 1) / 2) * spread} 60 122) translate(60 43)`}>
      <Card pack={pack} code={code} />
    </g>
  ));
}

/** Cards laid out flat, each as its code, x, y and any turn. */
function laid(pack: typeof FRENCH, scale: number, ...cards: [string, number, number, number?][]) {
  return cards.map(([code, x, y, turn]) => (
    <At key={`${x} ${y}`} {...{ x, y, turn, scale }}>
      <Card pack={pack} code={code} />
    </At>
  ));
}

const PICTURES: Record<string, () => ComponentChildren> = {
  brisca: () => laid(SPANISH, 1, ["1o", 43, 46, -14], ["3c", 77, 46, 12]),
  tute: () => fan(SPANISH, "12o 12c 12e 12b"),
  guinyot: () => fan(SPANISH, "10b 12b"),
  belote: () => fan(FRENCH, "9d jd kd"),
  hearts: () => fan(FRENCH, "qs ah"),
  spades: () => fan(FRENCH, "qs ks as"),
  chinchon: () => fan(SPANISH, "4c 5c 6c 7c"),
  "chinchon-express": () => [fan(SPANISH, "3o 3b 3e"), <Lightning key="" />],
  remigio: () => fan(FRENCH, "7h 8h 9h jk"),
  mus: () => [
    fan(SPANISH, "1e 12b 12o 12c"),
    ...[18, 29, 98].map((x) => <ellipse key={x} cx={x} cy={78 + (x % 2) * 4} rx="5" ry="4" class="bean" />),
  ],
  escoba: () => laid(SPANISH, 0.9, ["5b", 31, 42, -12], ["3e", 89, 42, 12], ["7o", 60, 50]),
  cinquillo: () => laid(SPANISH, 0.8, ["4o", 26, 45], ["5o", 60, 45], ["6o", 94, 45]),
  draw2: ColourCards,
  domino: () => <Tiles />,
  "domino-express": () => [<Tiles key="tiles" isShort />, <Lightning key="" />],
  ludo: Ludo,
  horses: Horses,
  bingo90: () => <Bingo balls={90} />,
  bingo75: () => <Bingo balls={75} />,
  bingo60: () => <Bingo balls={60} />,
  blackjack: () => [fan(FRENCH, "as jh"), <Chip key="" />],
  solitaire: () =>
    laid(
      FRENCH,
      0.8,
      ["?", 42, 33],
      ["8d", 42, 43],
      ["7c", 42, 57],
      ["ks", 79, 33],
      ["qh", 79, 45],
      ["jc", 79, 57],
    ),
  memory: Kittens,
  simon: Simon,
  dobble: Dobble,
};

const plugIn = () => [laid(FRENCH, 1, ["?", 48, 44, -10]), <Die key="" x={80} y={56} pips={3} />];

export function GamePicture({ game }: { game: string }) {
  const family = familyOf(game);
  const Picture = family === "others" ? plugIn : PICTURES[game];
  return (
    <span class="game-picture" data-family={family}>
      <svg viewBox="0 0 120 90" aria-hidden="true">
        {Picture?.()}
      </svg>
    </span>
  );
}
