/** A list that is fetched a few items at a time. */

import type { ComponentChildren } from "preact";
import { common } from "../words/common";
import { CallButton } from "./CallButton";
import { Loaded, useLoad } from "./Loaded";

const AT_ONCE = 25;

interface Props<Item> {
  open(): AsyncIterable<Item>;
  /** It starts again when one of these changes. */
  keys?: unknown[];
  /** So it does when this changes, but its items stay until the new ones have come. */
  version?: unknown;
  atFirst?: number;
  empty: string;
  children(items: Item[]): ComponentChildren;
}

interface Listed<Item> {
  items: Item[];
  more?(): Promise<void>;
}

export function LongList<Item>({
  open,
  keys = [],
  version,
  atFirst = AT_ONCE,
  empty,
  children,
}: Props<Item>) {
  const listed = useLoad<Listed<Item>>(
    async (_, show) => {
      // A stream that has failed cannot go on, so it is opened again and read up to where it was.
      let rest = open()[Symbol.asyncIterator]();
      let items: Item[] = [];
      const readUpTo = async (count: number): Promise<undefined> => {
        try {
          for (let next = await rest.next(); !next.done; next = await rest.next()) {
            if (items.push(next.value) > count) break;
          }
        } catch (error) {
          [rest, items] = [open()[Symbol.asyncIterator](), []];
          throw error;
        }
        show({
          items: items.slice(0, count),
          more: items.length > count ? () => readUpTo(count + AT_ONCE) : undefined,
        });
      };
      return readUpTo(atFirst);
    },
    keys,
    version,
  );
  return (
    <Loaded from={listed}>
      {({ items, more }) => (
        <>
          {items.length ? children(items) : <p class="notice">{empty}</p>}
          {more && <CallButton call={more}>{common.showMore()}</CallButton>}
        </>
      )}
    </Loaded>
  );
}
