import { button, el } from "../common/dom.ts";

/** A button that asks for a file. A file may also be dropped anywhere on the page. They are opened one at a time. */
export function filePicker(open: (file: File) => Promise<void>, fail: (problem: string) => void): HTMLElement {
  let queue = Promise.resolve();
  function take(files: FileList | null | undefined): void {
    for (const file of files ?? []) {
      queue = queue.then(() => open(file)).catch((error) => fail(`${file.name}: ${error?.message ?? error}`));
    }
  }

  const input = Object.assign(el("input"), { type: "file", accept: ".glb,.vrm,.vrma", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    take(input.files);
    // So that choosing the same file again is a change too.
    input.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  return el(
    "div",
    "row",
    button("Choose a .glb, .vrm or .vrma", () => input.click()),
    input,
  );
}
