/** The controls of the plain table: the hand, and a tray with whatever else the move needs. */

import { ArgumentKind, type MoveArgument } from "@tapete/sdk";
import { SuitMark } from "../../art/CardFace";
import { useCardName } from "../../board/cards";
import { Action, Amount, Piece } from "../../board/controls";
import type { Moves } from "../../board/moves";
import { useTable } from "../../board/table-context";
import { capital, number } from "../../words";
import { common } from "../../words/common";
import { plugIn } from "../../words/plug-in";
import { table } from "../../words/table";
import { asCopies, codeOf } from "../parts/copies";
import type { MoveBuilder } from "./move-builder";
import type { KnownPack } from "./packs";
import { asWords, useSeatName, Word } from "./values";

interface Props {
  builder: MoveBuilder;
  hand: string[];
  pack: KnownPack | undefined;
}

function useLabel(pack: KnownPack | undefined): (word: string, argument?: MoveArgument) => string {
  const { words } = useTable();
  const [cardName, seatName] = [useCardName(), useSeatName()];
  return (word, argument) => {
    if (argument?.kind === ArgumentKind.SEAT) return seatName(word);
    if (argument?.kind === ArgumentKind.SUIT && argument.pack) return capital(words.suit(word));
    return pack?.codes.test(word) ? cardName(word) : asWords(word);
  };
}

/** A piece that just one verb can begin with is played by touching it. */
export function OwnHand({ builder, hand, pack, moves }: Props & { moves: Moves }) {
  const { words, options, choosable, choice, verbs, goTo } = builder;
  const label = useLabel(pack);
  const touchOf = (copy: string) => {
    const word = codeOf(copy);
    const [verb, ...rivals] = verbs.filter((each) => moves.values(each).includes(word));
    if (choosable.includes(copy)) return () => choice.toggle(copy);
    if (options.has(word)) return () => goTo([...words, word]);
    return verb && !rivals.length ? () => goTo([verb, word]) : undefined;
  };
  return (
    <section class="plain-pieces" aria-label={table.yourHand()}>
      {asCopies(hand).map((copy) => {
        const touch = touchOf(copy);
        return (
          <Piece
            key={copy}
            name={label(codeOf(copy))}
            isLit={touch !== undefined}
            isChosen={choosable.includes(copy) ? choice.chosen.includes(copy) : undefined}
            onTouch={() => touch?.()}
          >
            <Word word={codeOf(copy)} pack={pack} />
          </Piece>
        );
      })}
    </section>
  );
}

/** The move so far, and the next argument's values, but for those that are touched in the hand. */
export function Tray({ builder, hand, pack }: Props) {
  const { words, said, options, amounts, several, choosable, choice, whole, goTo, send, cancel } = builder;
  const label = useLabel(pack);
  if (!words.length) return null;
  const verb = label(`${words[0]}`);
  const soFar = words.map((word, index) => label(word, said[index - 1])).join(" · ");
  const option = (copy: string, argument: MoveArgument, onTouch: () => void, isChosen?: boolean) => {
    const word = codeOf(copy);
    const name = label(word, argument);
    return (
      <Piece key={copy} isLit {...{ name, onTouch, isChosen }}>
        {pack?.codes.test(word) ? (
          <Word word={word} pack={pack} />
        ) : (
          <span class="word">
            {argument.kind === ArgumentKind.SUIT && pack?.suits[word] && <SuitMark suit={pack.suits[word]} />}
            <bdi>{name}</bdi>
          </span>
        )}
      </Piece>
    );
  };
  return (
    <section class="tray" aria-label={plugIn.move()}>
      <p>
        <b>{soFar}</b>
        {several && " · "}
        {several &&
          plugIn.choose({
            least: several.least,
            most: several.most,
            isExact: several.least === several.most,
          })}
      </p>
      <div class="plain-pieces">
        {[...options]
          .filter(([word]) => !hand.includes(word))
          .map(([word, argument]) => option(word, argument, () => goTo([...words, word])))}
        {several &&
          choosable
            .filter((copy) => !asCopies(hand).includes(copy))
            .map((copy) =>
              option(copy, several.argument, () => choice.toggle(copy), choice.chosen.includes(copy)),
            )}
      </div>
      <div class="actions">
        {amounts.length > 0 && (
          <Amount
            amounts={amounts}
            slider={plugIn.amount()}
            label={(amount) => `${verb} ${number(amount)}`}
            onChoose={(amount) => send([...words, amount].join(" "))}
          />
        )}
        {(whole || several) && (
          <Action isMain disabled={!whole} onTouch={() => whole && send(whole)}>
            {verb}
          </Action>
        )}
        {cancel && <Action onTouch={cancel}>{common.cancel()}</Action>}
      </div>
    </section>
  );
}
