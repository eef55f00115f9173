// The birds, and fingers among them. stage/web/phones.h has the picture's format.
import { ask, wait } from "/ask.js";

const PICTURE_MS = 66;
const TOUCH_MS = 70;
const MOST_FINGERS = 3;

const canvas = document.getElementById("sky");
const caption = document.getElementById("caption");
const pen = canvas.getContext("2d");
const fingers = new Map();
const empty = { birds: [], visitors: [], at: 0 };
let before = empty;
let latest = empty;
let touchedAt = -Infinity;

function readPicture(buffer) {
  const bytes = new DataView(buffer);
  const count = bytes.getUint8(1) + bytes.getUint8(2);
  const records = Array.from({ length: count }, (_, index) => ({
    x: bytes.getUint16(3 + 6 * index) / 32767.5 - 0.5,
    y: bytes.getUint16(5 + 6 * index) / 32767.5 - 0.5,
    heading: (bytes.getInt8(7 + 6 * index) / 128) * Math.PI,
    share: bytes.getUint8(8 + 6 * index) / 255,
  }));
  return {
    birds: records.slice(0, bytes.getUint8(1)),
    visitors: records.slice(bytes.getUint8(1)),
    caption: bytes.getUint8(0) ? new TextDecoder().decode(buffer.slice(3 + 6 * count)) : "The birds are asleep.",
    at: performance.now(),
  };
}

async function watch() {
  for (;;) {
    const pause = wait(PICTURE_MS);
    if (!document.hidden) {
      const { status, body } = await ask("/api/birds", {}, (answer) => answer.arrayBuffer());
      [before, latest] = [latest, status === 200 ? readPicture(body) : empty];
      const words = status === 200 ? latest.caption : "Looking for the birds…";
      if (caption.textContent !== words) caption.textContent = words;
      if (status !== 200) await wait(700);
    }
    await pause;
  }
}

// One request at a time, so that a slow network drops places and never reorders them.
async function follow(finger) {
  const id = Math.random().toString(36).slice(2, 10);
  const tell = (body) => ask("/api/touch", { method: "POST", body }, (answer) => answer.text());
  do {
    await Promise.all([tell(`${id} ${finger.x.toFixed(4)} ${finger.y.toFixed(4)}`), wait(TOUCH_MS)]);
  } while (finger.down);
  await tell(id);
}

const placeOf = (event) => ({ x: event.clientX / canvas.clientWidth, y: event.clientY / canvas.clientHeight });

canvas.addEventListener("pointerdown", (event) => {
  if (fingers.size === MOST_FINGERS || fingers.has(event.pointerId)) return;
  canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, { ...placeOf(event), down: true });
  follow(fingers.get(event.pointerId));
});
canvas.addEventListener("pointermove", (event) => Object.assign(fingers.get(event.pointerId) || {}, placeOf(event)));
for (const name of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(name, (event) => {
    Object.assign(fingers.get(event.pointerId) || {}, { down: false });
    fingers.delete(event.pointerId);
  });
}
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

function ring(place, radius, colour) {
  pen.strokeStyle = colour;
  pen.beginPath();
  pen.arc(place.x * canvas.width, place.y * canvas.height, radius, 0, 2 * Math.PI);
  pen.stroke();
}

function drawBird(bird, was, share, size, wing) {
  // One that has crossed the stage's seam does not glide back over the whole picture.
  const from = was && Math.hypot(bird.x - was.x, bird.y - was.y) < 0.1 ? was : bird;
  const heading = Math.atan2(Math.sin(bird.heading) * canvas.height, Math.cos(bird.heading) * canvas.width);
  const [cos, sin] = [size * Math.cos(heading), size * Math.sin(heading)];
  pen.setTransform(cos, sin, -sin, cos, (from.x + (bird.x - from.x) * share) * canvas.width,
                   (from.y + (bird.y - from.y) * share) * canvas.height);
  pen.fillStyle = `rgb(255, ${244 - 170 * bird.share}, ${228 - 190 * bird.share})`;
  pen.beginPath();
  for (const [x, y] of [[0.7, 0], [-0.5, wing], [-0.15, 0.12], [-0.7, 0], [-0.15, -0.12], [-0.5, -wing]]) pen.lineTo(x, y);
  pen.fill();
}

function draw(now) {
  const scale = Math.min(window.devicePixelRatio, 2);
  canvas.width = canvas.clientWidth * scale;
  canvas.height = canvas.clientHeight * scale;
  const unit = Math.sqrt(canvas.width * canvas.height) / 80;
  const share = Math.min((now - latest.at) / PICTURE_MS, 1.5);
  latest.birds.forEach((bird, index) =>
    drawBird(bird, before.birds[index], share, unit, 0.8 + 0.25 * Math.sin(now / 55 + 2.4 * index)));
  pen.resetTransform();
  pen.lineWidth = unit / 4;
  for (const visitor of latest.visitors) ring(visitor, 3 * unit, `rgba(255, 176, 96, ${0.7 * visitor.share})`);
  for (const finger of fingers.values()) ring(finger, 6 * unit, "white");
  if (fingers.size > 0) touchedAt = now;
  // A ripple, as if a finger had just been there, is all the instruction that there is.
  const age = (now / 1800) % 1;
  if (now - touchedAt > 15000 && latest.birds.length > 0) {
    for (const late of [0, 0.25]) {
      ring({ x: 0.5, y: 0.6 }, 9 * unit * Math.max(age - late, 0), `rgba(255, 255, 255, ${0.9 * (1 - age)})`);
    }
  }
  requestAnimationFrame(draw);
}

watch();
requestAnimationFrame(draw);
