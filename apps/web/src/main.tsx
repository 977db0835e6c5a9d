import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { App } from "./App";
import { leaveUnreadablePath } from "./session/navigation";
import { language } from "./words";

leaveUnreadablePath("/not-found");
document.documentElement.lang = language;
render(<App />, document.body);
