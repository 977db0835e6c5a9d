import { Icon } from "../../ui/Icon";
import { number } from "../../words";
import { common } from "../../words/common";

export function Coins({ amount }: { amount: bigint }) {
  return (
    <span class="lobby-coins" role="img" aria-label={common.coins({ count: amount })}>
      <Icon name="coin" />
      {number(amount)}
    </span>
  );
}
