import "./keys.js";
import "./undo.js";
import "./mark.js";
import "./network.js";
import "./adjudicate.js";
import "./dyads.js";
import "./clusters.js";
import "./gold.js";
import "./doubts.js";
import "./types.js";
import "./meanings.js";
import "./registry.js";
import "./focus.js";
import "./send_back.js";
import "./investigators.js";
import "./families.js";
import { start } from "./screen.js";

start();
