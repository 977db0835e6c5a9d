/** Going to another screen from outside a component. */

export function go(path: string, { replace = false } = {}): void {
  if (path === location.pathname + location.search) return;
  if (path.split("?")[0] !== location.pathname) scrollTo(0, 0);
  history[replace ? "replaceState" : "pushState"](null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The router would throw on a path that cannot be decoded. */
export function leaveUnreadablePath(instead: string): void {
  try {
    decodeURIComponent(location.pathname);
  } catch {
    history.replaceState(null, "", instead);
  }
}
