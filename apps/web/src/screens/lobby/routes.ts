import { lazy } from "preact-iso";
import { Home } from "./home/Home";

export const LOBBY_SCREENS = {
  "/": Home,
  "/games/:game": lazy(() => import("./game/Game")),
  "/games/:game/private": lazy(() => import("./private/Setup")),
  "/waiting": lazy(() => import("./Waiting")),
  "/join/:code?": lazy(() => import("./private/Join")),
  "/rematch/:tableId": lazy(() => import("./private/Rematch")),
  "/tournaments": lazy(() => import("../tournaments/Tournaments")),
  "/tournaments/:id": lazy(() => import("../tournaments/Tournament")),
  "/leaderboards/:game?": lazy(() => import("./Leaderboards")),
  "/watch": lazy(() => import("./Watch")),
};
