import { lazy } from "preact-iso";

export const ACCOUNT_SCREENS = {
  "/wallet": lazy(() => import("./Wallet")),
  "/profile": lazy(() => import("./Profile")),
  "/friends": lazy(() => import("../social/Friends")),
  "/notifications": lazy(() => import("../social/Notifications")),
  "/players/:id": lazy(() => import("../social/Player")),
};
