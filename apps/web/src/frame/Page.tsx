/** The frame of every screen but a table's. */

import "./Page.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso";
import { isOffline } from "../session/client";
import { isEngaged, seat } from "../session/seat";
import { BRAND, useTitle } from "../ui/brand";
import { common } from "../words/common";
import { Navigation } from "./Navigation";

interface Props {
  title: string;
  /** It has no navigation, for a player who can go nowhere else. */
  isBare?: boolean;
  children: ComponentChildren;
}

const FIRST_PATH = location.pathname;
let hasNavigated = false;

export function Page({ title, isBare, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  const { path } = useLocation();
  useTitle(title);
  // A screen reader hears that the screen is new, unless the player is using a control that is still there.
  useEffect(() => {
    hasNavigated ||= location.pathname !== FIRST_PATH;
    if (hasNavigated && !document.activeElement?.closest("main"))
      heading.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <>
      <header class="page-head">
        <a href="/" class="brand">
          <img src={BRAND.logo} alt="" />
          <span>{BRAND.name}</span>
        </a>
        {!isBare && <Navigation />}
      </header>
      <Banner />
      <main class={`page stack ${isBare ? "bare" : ""}`}>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {children}
      </main>
    </>
  );
}

function Banner() {
  const now = seat.value;
  if (isOffline.value) {
    return (
      <p class="banner" role="status">
        {common.offline()}
      </p>
    );
  }
  if (!isEngaged() || location.pathname === "/waiting") return null;
  return (
    <a class="banner" href={now.kind === "seated" ? `/table/${now.live.id}` : "/waiting"}>
      {now.kind === "seated" ? common.backToTable() : common.stillWaiting()}
    </a>
  );
}
