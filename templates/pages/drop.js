// Lets a file be dropped anywhere on the Triage page. The form works without this.
const form = /** @type {HTMLFormElement} */ (document.getElementById("triage"));
const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));

/** @param {DragEvent} event */
function follow(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  form.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") {
    input.files = event.dataTransfer.files;
    if (input.files.length === 1) return form.requestSubmit();
    input.value = "";
    alert("Drop one file. Pack several into a zip or tar archive.");
  }
}

document.addEventListener("dragover", follow);
document.addEventListener("dragleave", follow);
document.addEventListener("drop", follow);
