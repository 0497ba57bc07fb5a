import "./keys.js";
import "./undo.js";
import "./mark.js";
import "./adjudicate.js";
import "./dyads.js";
import "./clusters.js";
import { start } from "./screen.js";

start();
