import { useEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso";
import { useTitle } from "./brand";

const FIRST_PATH = location.pathname;
let hasNavigated = false;

/** A screen's title, on the page and in the tab. */
export function Heading({ title }: { title: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const { path } = useLocation();
  useTitle(title);
  // A screen reader hears that the screen is new, unless a control that is still there is in use.
  useEffect(() => {
    hasNavigated ||= location.pathname !== FIRST_PATH;
    if (hasNavigated && !document.activeElement?.closest("main"))
      heading.current?.focus({ preventScroll: true });
  }, [path]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {title}
    </h1>
  );
}
