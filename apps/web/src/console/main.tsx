import "../ui/theme.css";
import "../ui/controls.css";
import "./frame.css";
import "./parts/parts.css";
import "./parts/forms.css";
import "./parts/table.css";
import { render } from "preact";
import { leaveUnreadablePath } from "../session/navigation";
import { language } from "../words";
import { App } from "./App";

leaveUnreadablePath("/console/not-found");
document.documentElement.lang = language;
render(<App />, document.body);
