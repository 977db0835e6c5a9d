/** The operators' console. Nothing is shown until a member of staff is signed in. */

import { useEffect } from "preact/hooks";
import { ErrorBoundary, LocationProvider, Route, Router } from "preact-iso";
import { go } from "../session/navigation";
import { Loaded, useLoad } from "../ui/Loaded";
import { Toasts, tellError } from "../ui/Toasts";
import { common } from "../words/common";
import { entrance } from "../words/console/frame";
import { Frame } from "./Frame";
import { Screen } from "./parts/layout";
import { SignIn } from "./SignIn";
import { GROUPS } from "./sections";
import { hasRole, staff, start } from "./session";

export function App() {
  const started = useLoad(() => start().then(() => true), []);
  return (
    <LocationProvider scope="/console">
      <Loaded from={started}>{() => <SignedIn />}</Loaded>
      <Toasts />
    </LocationProvider>
  );
}

function SignedIn() {
  if (!staff.value) return <SignIn />;
  const routes = GROUPS.flatMap(({ sections }) => sections).flatMap(({ path, screens, roles }) =>
    Object.entries(screens).map(([rest, screen]) => (
      <Route
        key={path + rest}
        path={`/console/${path}${rest}`}
        component={hasRole(...roles) ? (screen as typeof NotFound) : path ? NotAllowed : ToChanges}
      />
    )),
  );
  return (
    <Frame>
      <ErrorBoundary onError={tellError}>
        <Router>{[...routes, <Route key="none" default component={NotFound} />]}</Router>
      </ErrorBoundary>
    </Frame>
  );
}

function NotFound() {
  return <Screen title={common.notFound()} />;
}

function NotAllowed() {
  return <Screen title={entrance.notAllowed()} about={entrance.askOperator()} />;
}

/** An auditor has no overview. */
function ToChanges() {
  useEffect(() => go("/console/changes", { replace: true }), []);
  return <NotAllowed />;
}
