// The page is the workbench, unless it was written out with a report's data in it.
import { render } from "preact";
import { Report } from "./report.tsx";
import { Workbench } from "./shell/workbench.tsx";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/views.css";

const report = document.getElementById("report")?.textContent;
const root = document.body.appendChild(document.createElement("div"));
render(report ? <Report data={JSON.parse(report)} /> : <Workbench />, root);
