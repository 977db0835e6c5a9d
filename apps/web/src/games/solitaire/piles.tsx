/** The waste, the foundations and the columns. While a card is chosen, only the places where it can go are lit. */

import type { SolitaireColumn, SolitaireView } from "@tapete/sdk/protos/games/v1/solitaire";
import { SuitMark } from "../../art/CardFace";
import { frenchPack } from "../../art/french";
import { Card } from "../../board/cards";
import { Piece } from "../../board/controls";
import { useTable } from "../../board/table-context";
import { solitaire } from "../../words/games/solitaire";
import type { Gestures } from "./gestures";

const RANKS = "a 2 3 4 5 6 7 8 9 10 j q k".split(" ");
const PACK = frenchPack();

function usePileName(): (pile: string, card?: string) => string {
  const { words } = useTable();
  return (pile, card) =>
    card ? solitaire.holds({ pile, card: words.cards([card]) }) : solitaire.empty({ pile });
}

interface FaceUpProps {
  gestures: Gestures;
  pile: string;
  pileName: string;
  card: string;
  isFree: boolean;
  from?: string;
}

function FaceUp({ gestures: { chosen, targetsOf, touch }, pile, pileName, card, isFree, from }: FaceUpProps) {
  const isTarget = isFree && targetsOf(chosen).includes(pile);
  return (
    <div data-drag={`${pile} ${card}`}>
      <Piece
        name={usePileName()(pileName, card)}
        isLit={chosen ? chosen === card || isTarget : targetsOf(card).length > 0}
        isChosen={chosen === card || undefined}
        onTouch={() => touch(pile, card)}
      >
        <Card pack={PACK} code={card} from={from} />
      </Piece>
    </div>
  );
}

export function Waste({
  view,
  gestures,
  isDrawn,
}: {
  view: SolitaireView;
  gestures: Gestures;
  isDrawn: boolean;
}) {
  const card = view.wasteTop;
  return (
    <div class={`pile ${view.waste > 1 ? "deep" : ""}`}>
      {card && (
        <FaceUp
          key={card}
          {...{ gestures, card }}
          pile="w"
          pileName={solitaire.waste()}
          isFree
          from={isDrawn ? "stock" : undefined}
        />
      )}
    </div>
  );
}

export function Foundation({ suit, top, gestures }: { suit: string; top: string; gestures: Gestures }) {
  const { chosen, targetsOf, touch } = gestures;
  const name = solitaire.foundation({ suit: useTable().words.suit(suit) });
  const below = RANKS[RANKS.indexOf(top.slice(0, -1)) - 1];
  return (
    <div class="pile" data-drop="f">
      <Piece
        name={usePileName()(name, top)}
        class="stacked"
        isLit={Boolean(chosen?.endsWith(suit)) && targetsOf(chosen).includes("f")}
        onTouch={() => touch("f")}
      >
        <span class="card vacant">
          <SuitMark suit={PACK.suits[suit]} />
        </span>
        {below && <Card pack={PACK} code={`${below}${suit}`} piece={null} />}
        {top && <Card key={top} pack={PACK} code={top} />}
      </Piece>
    </div>
  );
}

export function Column({
  number,
  column,
  gestures,
}: {
  number: number;
  column: SolitaireColumn;
  gestures: Gestures;
}) {
  const { faceDown, faceUp } = column;
  const [pile, pileName] = [`t${number}`, solitaire.column({ number })];
  const name = usePileName();
  return (
    <div class="column" data-drop={pile}>
      {faceDown > 0 && (
        <div
          class="face-down"
          role="img"
          aria-label={solitaire.holds({ pile: pileName, card: solitaire.faceDown({ count: faceDown }) })}
        >
          {Array.from({ length: faceDown }, (_, index) => (
            <span key={index}>
              <Card pack={PACK} code="" />
            </span>
          ))}
        </div>
      )}
      {faceUp.map((card) => (
        <FaceUp key={card} {...{ gestures, pile, pileName, card }} isFree={card === faceUp.at(-1)} />
      ))}
      {!faceUp.length && (
        <Piece
          name={name(pileName)}
          isLit={gestures.targetsOf(gestures.chosen).includes(pile)}
          onTouch={() => gestures.touch(pile)}
        >
          <span class="card vacant" />
        </Piece>
      )}
    </div>
  );
}
