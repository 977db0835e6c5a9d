/** What is round every screen: the menu, who is signed in, and the banner of maintenance. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { preferences } from "../session/preferences";
import { BRAND } from "../ui/brand";
import { CallButton } from "../ui/CallButton";
import { Icon } from "../ui/Icon";
import { language, number } from "../words";
import { entrance, menu } from "../words/console/frame";
import { maintenance } from "../words/console/running";
import { ChangeDialog } from "./parts/Change";
import { GROUPS, type Section } from "./sections";
import { hasRole, signOut, staff } from "./session";
import { status, useStatus } from "./status";

const OTHER_LANGUAGE = language === "en" ? { tag: "es", name: "Español" } : { tag: "en", name: "English" };

export function Frame({ children }: { children: ComponentChildren }) {
  const { path } = useLocation();
  const [isMenuOpen, setIsMenuOpen] = useState(false);
  useEffect(() => setIsMenuOpen(false), [path]);
  useStatus();
  return (
    <div class="console">
      <header class={`console-side ${isMenuOpen ? "open" : ""}`}>
        <div class="console-brand">
          <img src={BRAND.logo} alt="" />
          <b>{BRAND.name}</b> <span class="muted">{menu.console()}</span>
          <button
            type="button"
            class="button plain"
            aria-label={menu.menu()}
            aria-expanded={isMenuOpen}
            onClick={() => setIsMenuOpen(!isMenuOpen)}
          >
            <Icon name={isMenuOpen ? "close" : "menu"} />
          </button>
        </div>
        <nav aria-label={menu.menu()}>
          {GROUPS.map(({ title, sections }) => (
            <Links key={title} title={title} sections={sections.filter(({ roles }) => hasRole(...roles))} />
          ))}
        </nav>
        <SignedInAs />
      </header>
      <main>
        {status.value?.maintenance && (
          <p class="banner" role="status">
            {maintenance.banner({ count: status.value.liveMatches })}
          </p>
        )}
        {children}
      </main>
      <ChangeDialog />
    </div>
  );
}

function Links({ title, sections }: { title?: keyof typeof menu; sections: Section[] }) {
  const current = useLocation().path.split("/")[2] ?? "";
  const openReports = status.value?.openReports ?? 0n;
  if (!sections.length) return null;
  return (
    <div>
      {title && <p>{menu[title]()}</p>}
      {sections.map(({ name, path }) => (
        <a key={name} href={`/console/${path}`} aria-current={path === current ? "page" : undefined}>
          {menu[name]()} {name === "reports" && openReports > 0 && <b>{number(openReports)}</b>}
        </a>
      ))}
    </div>
  );
}

function SignedInAs() {
  const { name = "", role = "" } = staff.value ?? {};
  const changeLanguage = () => {
    preferences.language.value = OTHER_LANGUAGE.tag;
    location.reload();
  };
  return (
    <div class="signed-in row">
      <p>
        <b>{name}</b> <span class="muted">{entrance.role({ role })}</span>
      </p>
      <CallButton call={signOut}>{entrance.signOut()}</CallButton>
      <button type="button" class="button plain" lang={OTHER_LANGUAGE.tag} onClick={changeLanguage}>
        {OTHER_LANGUAGE.name}
      </button>
    </div>
  );
}
