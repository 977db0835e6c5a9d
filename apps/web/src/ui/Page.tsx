/** The frame of every screen but a table's. */

import "./Page.css";
import type { ComponentChildren } from "preact";
import { balance } from "../session/account";
import { isOffline } from "../session/client";
import { isEngaged, seat } from "../session/seat";
import { common } from "../words/common";
import { BRAND, useTitle } from "./brand";

export function Page({ title, children }: { title: string; children: ComponentChildren }) {
  useTitle(title);
  return (
    <>
      <header class="page-head">
        <a href="/" class="brand">
          <img src={BRAND.logo} alt="" />
          {BRAND.name}
        </a>
        {balance.value && <span>{common.coins({ count: balance.value.available })}</span>}
      </header>
      <Banner />
      <main class="page stack">
        <h1>{title}</h1>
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
