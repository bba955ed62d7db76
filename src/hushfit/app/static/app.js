// What HTML and htmx cannot say. Every number on a page comes from the server.
"use strict";

const byId = (id) => document.getElementById(id);

function watchCalculator(form) {
  // A slider moves freely, but its field gets an amount that can be weighed out.
  function copyToField(slider) {
    const { min, max, valueAsNumber: value, dataset } = slider;
    const step = Number(dataset.step);
    const rounded = Number((Math.round(value / step) * step).toPrecision(12));
    const isAtEnd = value <= min || value >= max;
    byId(slider.id.replace("slider", "input")).value =
      isAtEnd ? value : Math.min(Math.max(rounded, min), max);
  }

  function keepAxesApart(select) {
    const other = form.querySelector(`.axes select:not([name=${select.name}])`);
    const { across, up } = form.querySelector("[data-across]").dataset;
    if (other.value === select.value) other.value = select.name === "map-up" ? up : across;
  }

  // Capturing puts this before htmx reads the form.
  form.addEventListener("input", ({ target }) => {
    const slider = byId(target.id.replace("input", "slider"));
    if (target.type === "range") copyToField(target);
    else if (target.closest(".axes")) keepAxesApart(target);
    else if (target.role === "spinbutton" && slider && !Number.isNaN(amountIn(target))) slider.value = amountIn(target);
  }, { capture: true });

  // A field of type "number" would drop a decimal comma, and read 3,5 as 35.
  const amountIn = (field) => Number.parseFloat(field.value.replace(",", "."));
  form.addEventListener("keydown", (event) => {
    const field = event.target, steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (field.role !== "spinbutton" || !steps || Number.isNaN(amountIn(field))) return;
    event.preventDefault();
    field.value = Number((amountIn(field) + steps * field.dataset.step).toPrecision(12));
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // The address holds the recipe, for a reload or a bookmark. Browsers ration its changes.
  let pending;
  form.addEventListener("input", () => {
    clearTimeout(pending);
    const query = new URLSearchParams(new FormData(form));
    pending = setTimeout(() => history.replaceState(null, "", `?${query}`), 150);
  });

  // Of many inputs, only those in sight follow a slider. The others catch up as they appear.
  const panels = [...form.querySelectorAll(".inputs > div")];
  const inSight = new Set(panels);
  let drawn = new Set(panels);
  const watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) inSight[isIntersecting ? "add" : "delete"](target);
    if ([...inSight].some((panel) => !drawn.has(panel))) form.dispatchEvent(new Event("redraw"));
  });
  panels.forEach((panel) => watcher.observe(panel));
  form.addEventListener("htmx:config:request", ({ detail }) => {
    drawn = new Set(inSight);
    for (const panel of drawn) detail.ctx.request.body.append("input-in-sight", panels.indexOf(panel));
  });

  function followPointer(event) {
    const plot = form.querySelector("[data-across]");
    const box = plot.querySelector(".gap").getBoundingClientRect();
    const shares = [
      [plot.dataset.across, (event.clientX - box.left) / box.width],
      [plot.dataset.up, (box.bottom - event.clientY) / box.height],
    ];
    for (const [index, share] of shares) {
      const slider = byId(`slider-${index}`);
      slider.value = Number(slider.min) + share * (slider.max - slider.min);
      copyToField(slider);
    }
    form.dispatchEvent(new Event("input"));
  }

  const map = byId("map");
  map?.addEventListener("pointerdown", (event) => {
    if (!event.target.closest(".plot")) return;
    map.setPointerCapture(event.pointerId);
    followPointer(event);
  });
  map?.addEventListener("pointermove", (event) => {
    if (map.hasPointerCapture(event.pointerId)) followPointer(event);
  });
}

if (byId("calculator")) watchCalculator(byId("calculator"));

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const most = document.body.dataset.mostBytes;
  const isTooLarge = [...target.files].reduce((sum, file) => sum + file.size, 0) > most;
  byId(`${target.id}-error`).textContent =
    isTooLarge ? `That is over the limit of ${most / 1e6} MB at a time. Split it.` : "";
  if (isTooLarge) target.value = "";
  else if (target.files.length && "submits" in target.dataset) target.form.requestSubmit();
});

// A file dropped beside its zone would replace the page.
const firstZone = () => document.querySelector("[type=file]");
const carriesFiles = (event) => firstZone() && event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  const input = event.target.closest(".drop")?.querySelector("input") ?? firstZone();
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

// A second click would upload twice, or start twice.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (document.querySelector("[aria-busy]")) event.preventDefault();
  else (event.submitter ?? event.target).setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => {
  document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
});

// The Data page stores only what the user changes, one request at a time. An answer that was
// overtaken by a later change is dropped, so that it cannot undo that change.
let isSaving = false;
let isOvertaken = false;
let beingTyped = null;

function save() {
  isOvertaken = isSaving;
  if (isSaving) return;
  isSaving = true;
  byId("choices").dispatchEvent(new Event("save"));
}

function showWhatIsStored(form) {
  for (const control of form.elements) {
    if (control.type === "checkbox") control.checked = control.defaultChecked;
    else if (control.options) control.value = control.querySelector("[selected]")?.value ?? "";
    else if ("defaultValue" in control && control !== beingTyped) control.value = control.defaultValue;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.id === "choices") beingTyped = target;
});
document.addEventListener("change", ({ target }) => {
  if (target.form?.id !== "choices") return;
  beingTyped = null;
  const value = target.type === "checkbox" ? `${target.name}=${target.value}` : target.name;
  target.form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "changed", value }));
  save();
});
document.addEventListener("htmx:before:swap", (event) => isOvertaken && event.preventDefault());
document.addEventListener("htmx:after:swap", () => byId("choices") && showWhatIsStored(byId("choices")));
document.addEventListener("htmx:finally:request", () => {
  isSaving = false;
  if (isOvertaken) setTimeout(save);
});

// Morphing leaves a section closed, even one that now holds a fault.
document.addEventListener("htmx:after:swap", () => {
  document.querySelector("details:has([aria-invalid])")?.setAttribute("open", "");
});

// An old answer must never pass for that of the recipe now shown.
document.addEventListener("htmx:finally:request", ({ detail }) => {
  byId("lost").hidden = detail.ctx.response?.status < 400;
});

document.querySelector("[aria-invalid]")?.focus();
