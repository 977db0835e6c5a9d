/** Every screen, its URL, and the roles that may see it. */

import type { ComponentType } from "preact";
import { lazy } from "preact-iso";
import type { menu } from "../words/console/frame";
import { Changes } from "./Changes";
import { Pair, Pairs } from "./cheating/Pairs";
import { Report, Reports } from "./cheating/Reports";
import { Figures } from "./figures/Figures";
import { Matches } from "./matches/Matches";
import { Overview } from "./Overview";
import { Player } from "./players/Player";
import { Players } from "./players/Players";
import { Announcements } from "./running/Announcements";
import { Games } from "./running/Games";
import { Health, LaunchChecks } from "./running/Health";
import { Maintenance } from "./running/Maintenance";
import { Pools } from "./running/Pools";
import { Retention } from "./running/Retention";
import { Settings } from "./running/Settings";
import { Tournament, Tournaments } from "./running/Tournaments";
import { Webhooks } from "./running/Webhooks";
import { Staff } from "./Staff";
import type { Role } from "./session";

export interface Section {
  name: keyof typeof menu;
  /** After `/console/`. */
  path: string;
  /** By what follows the section's path. */
  screens: Record<string, ComponentType<never>>;
  roles: Role[];
}

const DESK: Role[] = ["operator", "support"];
const section = (name: Section["name"], screens: Section["screens"], roles = DESK, path: string = name) => ({
  name,
  path,
  screens,
  roles,
});

export const GROUPS: { title?: keyof typeof menu; sections: Section[] }[] = [
  {
    sections: [
      section("overview", { "": Overview }, DESK, ""),
      section("players", { "": Players, "/:id": Player }),
      section("matches", { "": Matches, "/:id": lazy(() => import("./matches/Match")) }),
      section("figures", { "": Figures }),
      section("changes", { "": Changes }, [...DESK, "auditor"]),
    ],
  },
  {
    title: "cheating",
    sections: [
      section("reports", { "": Reports, "/:id": Report }),
      section("pairs", { "": Pairs, "/:giver/:taker": Pair }),
    ],
  },
  {
    title: "running",
    sections: [
      section("settings", { "": Settings }),
      section("games", { "": Games }),
      section("pools", { "": Pools }),
      section("tournaments", { "": Tournaments, "/:id": Tournament }),
      section("announcements", { "": Announcements }),
      section("health", { "": Health }),
      section("maintenance", { "": Maintenance }, ["operator"]),
      section("checks", { "": LaunchChecks }, ["operator"]),
      section("webhooks", { "": Webhooks }, ["operator"]),
      section("retention", { "": Retention }, ["operator"]),
      section("staff", { "": Staff }, ["operator"]),
    ],
  },
];
