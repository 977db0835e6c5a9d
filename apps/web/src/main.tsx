import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./App";
import { language } from "./words";

document.documentElement.lang = language;
render(<App />, document.body);
