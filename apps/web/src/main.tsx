import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./App";
import { language } from "./words";

try {
  decodeURIComponent(location.pathname);
} catch {
  history.replaceState(null, "", "/not-found"); // the router would throw on it
}
document.documentElement.lang = language;
render(<App />, document.body);
