/** The operator's own, which the server has written into the page. */

import { useEffect } from "preact/hooks";

export const BRAND = {
  name: document.title,
  logo: "/brand/logo",
  /** Where a player signs in with an account of the operator's. Empty if there is none. */
  signInUrl: document.querySelector<HTMLMetaElement>("meta[name=sign-in-url]")?.content ?? "",
};

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · ${BRAND.name}`;
  }, [title]);
}
