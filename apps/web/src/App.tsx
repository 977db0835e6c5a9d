/** Every screen and its URL. Nothing is shown until the player is signed in. */

import { ErrorBoundary, LocationProvider, lazy, Route, Router } from "preact-iso";
import { Gate } from "./screens/account/Gate";
import { ACCOUNT_SCREENS } from "./screens/account/routes";
import { HISTORY_SCREENS } from "./screens/history/routes";
import { LOBBY_SCREENS } from "./screens/lobby/routes";
import { NotFound } from "./screens/NotFound";
import { signIn } from "./session/account";
import { resumeSeat } from "./session/seat";
import { deviceStore } from "./session/storage";
import { Loaded, useLoad } from "./ui/Loaded";
import { Toasts, tell, tellError } from "./ui/Toasts";
import { common } from "./words/common";

const SCREENS = {
  ...LOBBY_SCREENS,
  ...ACCOUNT_SCREENS,
  ...HISTORY_SCREENS,
  "/table/:id": lazy(() => import("./table/TableScreen")),
};

export function App() {
  const started = useLoad(async () => {
    if (await signIn()) void resumeSeat();
    if (deviceStore.isStandIn) tell(common.noStorage());
    return true;
  }, []);
  return (
    <LocationProvider>
      <Loaded from={started}>
        {() => (
          <ErrorBoundary onError={tellError}>
            <Gate>
              <Router>
                {[
                  ...Object.entries(SCREENS).map(([path, screen]) => (
                    <Route key={path} path={path} component={screen as typeof NotFound} />
                  )),
                  <Route key="" default component={NotFound} />,
                ]}
              </Router>
            </Gate>
          </ErrorBoundary>
        )}
      </Loaded>
      <Toasts />
    </LocationProvider>
  );
}
