/** The frame of every screen but a table's. */

import "./Page.css";
import type { ComponentChildren } from "preact";
import { isOffline } from "../session/client";
import { isEngaged, seat } from "../session/seat";
import { BRAND } from "../ui/brand";
import { Heading } from "../ui/Heading";
import { common } from "../words/common";
import { Navigation } from "./Navigation";

interface Props {
  title: string;
  /** It has no navigation, for a player who can go nowhere else. */
  isBare?: boolean;
  children: ComponentChildren;
}

export function Page({ title, isBare, children }: Props) {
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
        <Heading title={title} />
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
