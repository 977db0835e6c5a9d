/** What the player can say. */

import { useState } from "preact/hooks";
import { Action, Amount } from "../../board/controls";
import type { BoardProps } from "../../board/game";
import { common } from "../../words/common";
import { mus } from "../../words/games/mus";

/** Give it a key for each turn, so that the amount and a half-called ordago are forgotten. */
export function Calls({ moves, play }: Pick<BoardProps<unknown>, "moves" | "play">) {
  const [isConfirming, setIsConfirming] = useState(false);
  const call = (verb: string, label: string, isMain = false) =>
    moves.has(verb) && (
      <Action isMain={isMain} onTouch={() => play(verb)}>
        {label}
      </Action>
    );
  const verb = moves.has("raise") ? "raise" : "bet";
  const isAsking = isConfirming && moves.has("ordago");
  return (
    <>
      {call("mus", mus.mus(), true)}
      {call("cut", mus.cut())}
      {!isAsking && call("pass", moves.has("see") ? mus.refuse() : mus.pass())}
      {!isAsking && call("see", mus.see(), true)}
      {moves.has("ordago") && (
        <button
          type="button"
          class={`button ${isAsking ? "" : "ordago"}`}
          onClick={() => setIsConfirming(!isAsking)}
        >
          {isAsking ? common.cancel() : mus.ordago()}
        </button>
      )}
      {isAsking && (
        <button type="button" class="button ordago confirming" onClick={() => play("ordago")}>
          {mus.confirmOrdago()}
        </button>
      )}
      {!isAsking && moves.has(verb) && (
        <Amount
          amounts={moves.numbers(verb)}
          label={(amount) => mus[verb]({ amount })}
          onChoose={(amount) => play(`${verb} ${amount}`)}
        />
      )}
    </>
  );
}
