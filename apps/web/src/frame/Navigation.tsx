/** The ways to every other screen: in the header on a desk, and mostly in a bar of tabs on a phone. */

import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { balance } from "../session/account";
import { unread } from "../session/inbox";
import { Dialog } from "../ui/Dialog";
import { Icon, type IconName } from "../ui/Icon";
import { number } from "../words";
import { common } from "../words/common";
import { frame } from "../words/frame";

interface Section {
  path: string;
  icon: IconName;
  label(): string;
  /** On a phone it is behind "More". */
  isMinor?: boolean;
}

const SECTIONS: Section[] = [
  { path: "/", icon: "cards", label: frame.play },
  { path: "/tournaments", icon: "trophy", label: frame.tournaments },
  { path: "/leaderboards", icon: "podium", label: frame.leaderboards, isMinor: true },
  { path: "/watch", icon: "eye", label: frame.watch },
  { path: "/friends", icon: "people", label: frame.friends },
  { path: "/matches", icon: "clock", label: frame.history, isMinor: true },
];
const MORE: Section[] = [
  ...SECTIONS.filter(({ isMinor }) => isMinor),
  { path: "/wallet", icon: "coin", label: frame.wallet },
  { path: "/profile", icon: "person", label: frame.profile },
];
const MOST_COUNTED = 9;

export function Navigation() {
  const [hasMore, setHasMore] = useState(false);
  const [, first = ""] = useLocation().path.split("/");
  const here = first === "games" ? "/" : `/${first}`;
  const current = (path: string) => (path === here ? "page" : undefined);
  const link = ({ path, icon, label, isMinor }: Section) => (
    <a
      key={path}
      href={path}
      aria-current={current(path)}
      class={isMinor ? "minor" : ""}
      onClick={() => setHasMore(false)}
    >
      <Icon name={icon} />
      {label()}
    </a>
  );
  const coins = balance.value?.available;
  const isInMore = SECTIONS.some(({ path, isMinor }) => isMinor && path === here);
  return (
    <>
      <nav class="sections" aria-label={frame.sections()}>
        {SECTIONS.map(link)}
        <button
          type="button"
          class={isInMore ? "current" : ""}
          aria-haspopup="dialog"
          onClick={() => setHasMore(true)}
        >
          <Icon name="menu" />
          {frame.more()}
        </button>
      </nav>
      <nav class="own-links" aria-label={frame.account()}>
        <a
          href="/wallet"
          aria-current={current("/wallet")}
          class="balance"
          aria-label={frame.wallet() + (coins === undefined ? "" : `: ${common.coins({ count: coins })}`)}
        >
          <Icon name="coin" />
          {coins !== undefined && number(coins)}
        </a>
        <a
          href="/notifications"
          aria-current={current("/notifications")}
          aria-label={withUnread(frame.notifications(), unread.value.length)}
        >
          <Icon name="bell" />
          <UnreadMark count={unread.value.length} />
        </a>
        <a href="/profile" aria-current={current("/profile")} aria-label={frame.profile()}>
          <Icon name="person" />
        </a>
      </nav>
      {hasMore && (
        <Dialog title={frame.more()} onClose={() => setHasMore(false)}>
          <div class="more-links">{MORE.map(link)}</div>
        </Dialog>
      )}
    </>
  );
}

/** The name of a control that has an `UnreadMark`. */
export const withUnread = (name: string, count: number) => (count ? frame.unread({ name, count }) : name);

export function UnreadMark({ count }: { count: number }) {
  return count ? <span class="unread-mark">{count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}</span> : null;
}
