import { element, one } from "./dom.js";

// A passage is four offsets, counted in code points as the server counts them: a sentence, and the name inside it.
export function showStatement(text, passage) {
  const box = one("#statement");
  if (!passage) return box.replaceChildren(text);
  const letters = [...text];
  const part = (from, to) => letters.slice(from, to).join("");
  const [start, nameStart, nameEnd, end] = passage;
  const name = element("mark", {}, part(nameStart, nameEnd));
  const sentence = element("span", { className: "passage" }, part(start, nameStart), name, part(nameEnd, end));
  box.replaceChildren(part(0, start), sentence, part(end));
  const inView = name.offsetTop > box.scrollTop + 40 && name.offsetTop < box.scrollTop + box.clientHeight - 60;
  if (!inView) box.scrollTop = name.offsetTop - box.clientHeight / 3;
}
