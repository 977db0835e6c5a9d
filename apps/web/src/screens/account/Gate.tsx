/** Stands before every screen, and takes its place while there is a question about who the player is. */

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { lazy, useLocation } from "preact-iso";
import { checkSession, lockout } from "../../session/account";
import { seat } from "../../session/seat";
import { offeredJwt } from "../../session/sign-in";
import { Alerts } from "../social/Alerts";

const JwtOffer = lazy(() => import("./JwtOffer"));
const LockedOut = lazy(() => import("./LockedOut"));

export function Gate({ children }: { children: ComponentChildren }) {
  const { path } = useLocation();
  useEffect(() => {
    checkSession();
    document.addEventListener("visibilitychange", checkSession);
    return () => document.removeEventListener("visibilitychange", checkSession);
  }, [path]);
  if (offeredJwt.value) return <JwtOffer {...offeredJwt.value} />;
  if (lockout.value && !canPlayOn(path)) return <LockedOut why={lockout.value} />;
  return (
    <>
      <Alerts />
      {children}
    </>
  );
}

/** A match in play goes on, for as long as its table is followed. */
function canPlayOn(path: string): boolean {
  const now = seat.value;
  return now.kind === "seated" && path === `/table/${now.live.id}` && !now.live.problem.value;
}
