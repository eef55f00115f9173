// Shows what /api/staff says, and sends it orders. All that comes from there is shown as text.
import { wait } from "./ask.js";
import { askAsStaff } from "./proof.js";

const part = (id) => document.getElementById(id);
const waiting = new Map();  // Orders by what they change, so that a slider sends only its latest.
const filledWith = new Map();
const movedAt = new WeakMap();
let wake = () => {};

function order(subject, words) {
  waiting.set(subject, words);
  wake();
}

function make(tag, text, ...children) {
  const element = document.createElement(tag);
  element.append(text, ...children);
  return element;
}

// Only when it changes, or it would be rebuilt under a finger.
function fill(id, items, build) {
  const mark = JSON.stringify(items);
  if (filledWith.get(id) !== mark) part(id).replaceChildren(...items.map(build));
  filledWith.set(id, mark);
}

function showVerdict(mood, headline, advice, usable) {
  part("verdict").className = mood;
  if (part("headline").textContent !== headline) part("headline").textContent = headline;
  if (part("advice").textContent !== advice) part("advice").textContent = advice;
  part("controls").disabled = !usable;
}

function showLevel() {
  const level = Number(document.querySelector('[data-key="staff.level"]').value);
  part("level").textContent = level === 0 ? "as the artist set it" : `${level > 0 ? "+" : "−"}${Math.abs(level)} dB`;
}

function show(piece) {
  showVerdict(piece.mood, piece.headline, piece.advice, true);
  part("room").textContent = `Visitors now: ${piece.visitors}. ${piece.microphone}`;
  fill("scene", piece.scenes, (name) => make("option", name));
  if (piece.scenes[part("scene").selectedIndex] !== piece.scene && !waiting.has("scene")) {
    part("scene").selectedIndex = piece.scenes.indexOf(piece.scene);
  }
  fill("events", piece.events.reverse(), (event) => make("li", make("time", event.time), event.text));
  fill("gestures", piece.gestures, (gesture) => {
    const button = make("button", gesture.label);
    button.setAttribute("aria-pressed", gesture.on);
    button.addEventListener("click", () => order(gesture.name, { do: gesture.name }));
    return button;
  });
  fill("macros", piece.macros, (macro) => {
    const slider = Object.assign(document.createElement("input"), { type: "range", min: 0, max: 1, step: 0.01 });
    slider.dataset.key = macro.key;
    return make("label", macro.name, slider);
  });
  for (const control of document.querySelectorAll("[data-key]")) {
    const value = piece.values[control.dataset.key];
    if (control.tagName === "BUTTON") control.setAttribute("aria-pressed", value !== 0);
    else if (performance.now() - (movedAt.get(control) || -Infinity) > 1500) control.value = value;
  }
  showLevel();
}

async function keepInTouch() {
  for (;;) {
    const [subject, words] = waiting.entries().next().value || [];
    waiting.delete(subject);
    const { status, body, complaint } = await askAsStaff("/api/staff", words && JSON.stringify(words));
    if (words) part("complaint").textContent = status === 400 ? complaint : "";
    if (status === 200) {
      show(body);
    } else if (status === 401) {
      showVerdict("wrong", "This link's key is wrong", "Scan the staff's QR code again, or ask the contact.", false);
    } else if (status === 0 || !words) {
      // An order that came late would surprise whoever has stopped waiting for it.
      waiting.clear();
      showVerdict("wrong", "This page has lost the piece",
                  "Check that this phone is on the gallery's Wi-Fi, and that the computer is on. It keeps trying.", false);
    }
    await (waiting.size > 0 ? wait(100) : Promise.race([wait(1000), new Promise((done) => { wake = done; })]));
  }
}

part("controls").addEventListener("input", ({ target }) => {
  if (!target.dataset.key) return;
  movedAt.set(target, performance.now());
  showLevel();
  order(target.dataset.key, { set: target.dataset.key, value: Number(target.value) });
});
for (const button of document.querySelectorAll("button[data-key]")) {
  button.addEventListener("click", () =>
    order(button.dataset.key, { set: button.dataset.key, value: button.getAttribute("aria-pressed") === "true" ? 0 : 1 }));
}
part("open").addEventListener("click", () => order("open", { open: true }));
part("close").addEventListener("click", () => order("open", { open: false }));
part("scene").addEventListener("change", () => order("scene", { scene: part("scene").selectedIndex }));
keepInTouch();
