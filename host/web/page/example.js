import { find } from "./dom.js";

const chip = find("#example", HTMLElement);
const preview = find("img", HTMLImageElement, chip);
const input = find("#file", HTMLInputElement);

/**
 * No model looks at more, and a photograph would be too large for a request.
 * @param {Blob} file
 */
async function shrink(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, 768 / Math.max(picture.width, picture.height));
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * Tells of each picture that is dropped, pasted, chosen or removed.
 * @param {(picture: Blob | undefined) => void} onChange
 */
export function acceptPictures(onChange) {
  /** @param {Blob} [file] */
  async function take(file) {
    const picture = file && (await shrink(file).catch(() => file)); // the server then says what is wrong with it
    URL.revokeObjectURL(preview.src);
    chip.hidden = !picture;
    if (picture) preview.src = URL.createObjectURL(picture);
    input.value = "";
    onChange(picture);
  }
  /** @param {Event} event @param {DataTransfer | null} data */
  function receive(event, data) {
    document.body.classList.remove("dragging");
    if (!data?.files.length) return;
    event.preventDefault();
    take(data.files[0]);
  }
  find("#choose", HTMLElement).onclick = () => input.click();
  input.onchange = () => take(input.files?.[0]);
  chip.onclick = () => take().then(() => find("#q", HTMLElement).focus());
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => receive(event, event.dataTransfer);
  document.onpaste = (event) => receive(event, event.clipboardData);
}
