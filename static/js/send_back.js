import { on, one } from "./dom.js";

on("click", ".send summary", () => setTimeout(() => one(".send[open] [name=reason]")?.focus()));
