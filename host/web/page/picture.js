// This module takes a picture to search by. It is too large for the address, so the tab stores it and the address
// names it. A search by picture thus survives a reload, and Back.

import * as address from "./address.js";
import { find } from "./dom.js";

/** No model looks at more pixels than this, and a whole photograph would be too large for a request. */
const longestSide = 768;
/** What is stored for a file that the browser cannot read as a picture. */
const unreadable = "unreadable";

/**
 * Returns a picture as a data URL, if this tab has it.
 * @param {string | undefined} name
 */
export function storedPicture(name) {
  const stored = sessionStorage.getItem(`picture-${name}`);
  return stored && stored !== unreadable ? stored : undefined;
}

/**
 * Returns the bytes of the picture that an address names.
 * @param {string} name
 */
export function pictureBytes(name) {
  const url = storedPicture(name);
  if (url) return Uint8Array.from(atob(url.split(",")[1]), (character) => character.charCodeAt(0));
  if (sessionStorage.getItem(`picture-${name}`) === unreadable) {
    throw new Error("That file is not a picture that this browser can read. Choose a JPEG, PNG, GIF or WebP.");
  }
  throw new Error("This search was by a picture, which this tab does not have. Drop or choose the picture again.");
}

/** @param {Blob} file */
async function shrink(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const context = canvas.getContext("2d");
  if (!context) return unreadable;
  // JPEG has no transparency, and would make it black.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.92);
}

/** @param {Blob} file */
async function searchBy(file) {
  const url = await shrink(file).catch(() => unreadable);
  const name = Date.now().toString(36);
  try {
    sessionStorage.setItem(`picture-${name}`, url);
  } catch {
    // The storage is full of earlier pictures.
    sessionStorage.clear();
    sessionStorage.setItem(`picture-${name}`, url);
  }
  address.visit(address.hrefOf({ ...address.without(address.currentSearch(), "like", "more"), picture: name }));
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function receive(event, data) {
  document.body.classList.remove("dragging");
  if (!data?.files.length) return;
  event.preventDefault();
  searchBy(data.files[0]);
}

/** Searches by each picture that is dropped, pasted or chosen. */
export function acceptPictures() {
  const input = find("#file", HTMLInputElement);
  find("#choose", HTMLElement).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) searchBy(input.files[0]);
    // Otherwise the same file could not be chosen twice.
    input.value = "";
  };
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => receive(event, event.dataTransfer);
  document.onpaste = (event) => {
    // Word and Excel copy a picture of the text along with it.
    if (!event.clipboardData?.types.includes("text/plain")) receive(event, event.clipboardData);
  };
}
