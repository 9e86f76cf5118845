// Comforts for every page: a busy state, copying, and line numbers. The pages work without them.

/** @param {SubmitEvent} event */
function becomeBusy(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = event.submitter ?? form.querySelector("[data-busy]");
  // A download leaves the page as it is, so nothing would end its busy state.
  if (form.method !== "post" || button?.hasAttribute("data-stays")) return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (button instanceof HTMLElement && button.dataset.busy) {
    button.dataset.idle = button.textContent ?? "";
    button.textContent = button.dataset.busy;
  }
}

function becomeIdle() {
  for (const form of document.forms) form.ariaBusy = null;
  for (const button of document.querySelectorAll("button")) {
    button.textContent = button.dataset.idle ?? button.textContent;
  }
}

/** @param {HTMLButtonElement} button */
function offerCopy(button) {
  const source = /** @type {HTMLTextAreaElement} */ (document.getElementById(button.dataset.copy ?? ""));
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", () => {
    // The newer clipboard API is missing on plain HTTP.
    source.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    button.focus();
    setTimeout(() => (button.textContent = label), 2000);
  });
}

/** @param {HTMLTextAreaElement} area */
function numberLines(area) {
  const editor = Object.assign(document.createElement("span"), { className: "editor" });
  const numbers = Object.assign(document.createElement("span"), { className: "numbers", ariaHidden: "true" });
  area.replaceWith(editor);
  editor.append(area, numbers);
  const update = () => {
    numbers.textContent = area.value.split("\n").map((_, index) => `${index + 1}\n`).join("") + "\n";
    numbers.scrollTop = area.scrollTop;
  };
  area.addEventListener("input", update);
  area.addEventListener("scroll", update);
  window.addEventListener("pageshow", update);
  update();
}

/** The server never sees the fragment of the link that led here. A redirect keeps that of the form's address. */
function keepFragment() {
  const form = document.getElementById("sign-in");
  if (form instanceof HTMLFormElement) form.action += location.hash;
}

keepFragment();
document.addEventListener("submit", becomeBusy);
// Back shows a page as it was left, and Escape stops a request.
window.addEventListener("pageshow", becomeIdle);
document.addEventListener("keydown", (event) => event.key === "Escape" && becomeIdle());
for (const button of document.querySelectorAll("button")) if (button.dataset.copy) offerCopy(button);
for (const area of document.querySelectorAll("textarea")) if ("numbered" in area.dataset) numberLines(area);

export {};
