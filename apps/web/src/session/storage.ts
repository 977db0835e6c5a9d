/** The browser's two stores. One that is blocked or full is stood in for, until the page is closed. */

type Store = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const PROBE = "tapete-web:1:probe";

function open(name: "localStorage" | "sessionStorage"): Store & { isStandIn?: boolean } {
  let items = new Map<string, string>();
  try {
    const store = window[name];
    items = new Map(Object.entries(store));
    store.setItem(PROBE, "");
    store.removeItem(PROBE);
    return store;
  } catch {
    return {
      isStandIn: true,
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => void items.set(key, value),
      removeItem: (key) => void items.delete(key),
    };
  }
}

export const deviceStore = open("localStorage");
export const tabStore = open("sessionStorage");
