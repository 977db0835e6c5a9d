import { lazy } from "preact-iso";
import { Home } from "./Home";

export const LOBBY_SCREENS = {
  "/": Home,
  "/games/:game": lazy(() => import("./Game")),
  "/waiting": lazy(() => import("./Waiting")),
};
