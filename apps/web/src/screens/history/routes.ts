import { lazy } from "preact-iso";

export const HISTORY_SCREENS = {
  "/matches": lazy(() => import("./Matches")),
  "/matches/:id": lazy(() => import("./ReplayScreen")),
};
