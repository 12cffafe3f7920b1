import { fill, find } from "./dom.js";

const sheet = find("#sheet", HTMLDialogElement);
find("#close", HTMLElement).onclick = () => sheet.close();
sheet.onclick = (event) => event.target === sheet && sheet.close();

/**
 * Shows something in the panel at the side. Closing that gives the focus back.
 * @param {string} title @param {string} subtitle @param {...import("./dom.js").Child} content
 */
export function show(title, subtitle, ...content) {
  fill(find("#title", HTMLElement), title);
  fill(find("#subtitle", HTMLElement), subtitle);
  const body = find("#content", HTMLElement);
  fill(body, ...content);
  if (!sheet.open) sheet.showModal();
  body.scrollTop = 0;
  body.focus();
}

export const isOpen = () => sheet.open;
