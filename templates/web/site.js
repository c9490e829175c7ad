// Every page works without this script, which only saves reloads. The server sends parts of a page, and each
// takes the place of the element with its id.
"use strict";

const byId = (id) => document.getElementById(id);
const latest = {};
let queue = Promise.resolve();
let sending = 0;
let wanted = null; // The form that was asked for since the last one left.
let picked = null; // The piece of the picture, or the button, whose form was last opened.
let hasTyped = false;

let leaving = false;
function go(address) {
  if (!leaving) location.assign(address);
  leaving = true;
}
addEventListener("pageshow", () => { leaving = false; });

function show(html) {
  const parts = document.createElement("template");
  parts.innerHTML = html;
  for (const part of [...parts.content.children]) {
    for (const styled of part.querySelectorAll("[data-style]")) styled.style.cssText = styled.dataset.style;
    byId(part.id)?.replaceWith(part);
  }
}

// Of several answers that are awaited, only the last counts.
async function load(address, part) {
  const number = (latest[part] = (latest[part] ?? 0) + 1);
  const response = await fetch(address, { headers: { "X-Part": part } });
  if (response.status !== 200 || response.redirected) return go(byId("moved").querySelector("a").href);
  const html = await response.text();
  if (number !== latest[part]) return;
  show(html);
  if (part === "composer" && picked?.matches(".pick")) byId("order")?.classList.add("raised");
}

const isRaised = (form) => form?.matches(".raised") && getComputedStyle(form).position === "fixed";

function closeForm(form) {
  form.remove();
  document.querySelector(".chips [aria-current]")?.removeAttribute("aria-current");
  picked?.focus({ preventScroll: true });
}

async function send(form, body) {
  const response = await fetch(form.action, { method: "POST", body, headers: { "X-Part": "receipt" } });
  if (response.headers.has("X-Go")) return go(response.headers.get("X-Go"));
  if (!response.ok) throw new Error(response.statusText);
  show(await response.text());
  // Whoever picked from the picture on a phone goes on there, unless the receipt has something to say.
  if (response.headers.get("X-Taken") && isRaised(form)) closeForm(form);
  else {
    form.classList.remove("raised");
    byId("receipt").focus({ preventScroll: true });
    byId("receipt").scrollIntoView({ block: "nearest" });
  }
  if (response.headers.get("X-Stepped") && byId("table")) load(byId("table").dataset.source, "table");
  if (response.headers.get("X-Taken")) load(wanted ?? byId("composer").dataset.source, "composer");
  // What is left on the page has been seen in this light, and may be sent again.
  const moment = byId("answer").elements.moment.value;
  for (const field of document.querySelectorAll("#desk [name=moment], #offers [name=moment]")) field.value = moment;
  if (form.isConnected) form.elements.once.value += "+";
  looks = 0;
}

// Forms leave one after another. The server knows the second click of two by its fields.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.closest("#desk, #offers") || form.dataset.plain) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  wanted = null;
  byId("desk").ariaBusy = String(++sending > 0);
  queue = queue
    .then(() => send(form, body))
    .catch(() => {
      // Sent again the plain way it does nothing twice, and brings a page that says what is wrong.
      form.dataset.plain = "yes";
      if (form.isConnected) form.requestSubmit(event.submitter);
    })
    .finally(() => { byId("desk").ariaBusy = String(--sending > 0); });
});

document.addEventListener("click", async (event) => {
  if (event.target.closest("#order .close") || (isRaised(byId("order")) && !event.target.closest("#order, a, button"))) {
    event.preventDefault();
    wanted = null;
    return closeForm(byId("order"));
  }
  const chip = event.target.closest(".chips a, a.pick");
  if (!chip || !byId("desk") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  picked = chip;
  const piece = chip.closest(".p-piece") ?? chip;
  piece.ariaBusy = "true";
  wanted = chip.href;
  await deskLoaded
    .then(() => load(chip.href, "composer"))
    .catch(() => go(chip.href))
    .finally(() => { piece.ariaBusy = null; });
  byId("order")?.focus();
});

document.addEventListener("keydown", (event) => event.key === "Escape" && isRaised(byId("order")) && closeForm(byId("order")));

// A pick decides which blanks follow it, and what their lists hold. Words and numbers stay as they were typed.
document.addEventListener("change", async (event) => {
  const form = event.target.closest("#order");
  const changed = event.target.closest("[data-blank]");
  if (!form || !changed || !event.target.matches("select")) return;
  const blanksOf = (root) => [...root.querySelectorAll("#order [data-blank]")];
  const after = (blanks) => blanks.slice(blanks.findIndex((each) => each.dataset.blank === changed.dataset.blank) + 1);
  const picks = new URLSearchParams({ order: form.elements.order.value });
  for (const blank of blanksOf(document).filter((each) => !after(blanksOf(document)).includes(each))) {
    for (const field of blank.querySelectorAll("select, input:not([type=checkbox])")) picks.append(field.name, field.value);
  }
  const number = (latest.picks = (latest.picks ?? 0) + 1);
  const response = await fetch(`${form.action}?${picks}`, { headers: { "X-Part": "composer" } });
  const fresh = document.createElement("template");
  fresh.innerHTML = await response.text();
  if (number !== latest.picks || !changed.isConnected || !fresh.content.querySelector("[data-blank]")) return;
  const old = after(blanksOf(document));
  const blanks = after(blanksOf(fresh.content)).map((blank) => {
    const before = old.find((each) => each.dataset.blank === blank.dataset.blank);
    if (before && !blank.querySelector("select, [type=checkbox]")) return before;
    for (const field of blank.querySelectorAll("select, input:not([type=checkbox])")) {
      const value = [...(before?.querySelectorAll("[name]") ?? [])].find((each) => each.ariaLabel === field.ariaLabel)?.value;
      if (value && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
    }
    return blank;
  });
  const focused = document.activeElement;
  for (const blank of old) if (!blanks.includes(blank)) blank.remove();
  changed.after(...blanks);
  if (focused.isConnected) focused.focus();
  else [...form.elements].find((field) => field.ariaLabel === focused.ariaLabel)?.focus();
});

document.addEventListener("input", () => { hasTyped = true; });

// Often just after a move, and then seldom.
let looks = 0;
async function watch() {
  setTimeout(watch, 2000);
  const standing = byId("standing");
  if (document.hidden || sending || (looks++ > 15 && looks % 15)) return;
  const response = await fetch(standing.dataset.watch).catch(() => null);
  if (!response?.ok || response.redirected) return;
  const pulse = await response.text();
  if (sending || standing !== byId("standing") || pulse === standing.dataset.pulse) return;
  const isWriting = hasTyped && [...document.querySelectorAll("textarea")].some((box) => box.value.trim());
  if (isWriting || byId("order") || !byId("desk")) byId("moved").hidden = false;
  else go(byId("moved").querySelector("a").href);
}

const deskLoaded = Promise.resolve(byId("desk")?.dataset.load && load(byId("desk").dataset.load, "desk"));
if (byId("standing")) setTimeout(watch, 2000);
