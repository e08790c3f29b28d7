// Shows the steps that page.py recorded. It knows no algorithm and writes no sentence.
const $ = (id) => document.getElementById(id);
const bytes = Uint8Array.from(atob($("run").textContent), (letter) => letter.charCodeAt(0));
const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const run = await new Response(unzipped).json();
const { colors, sizes, cells, margin } = run;
const [rows, cols, last] = [run.grid.length, run.grid[0].length, cells.length - 1];

const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const size = Math.max(1, Math.min(80, Math.floor(900 / (Math.max(rows, cols) + 2 * margin))));
canvas.width = Math.max(760, (cols + 2 * margin) * size + 90);
canvas.height = (rows + 2 * margin) * size + 120;
const [left, top] = [Math.round((canvas.width - cols * size) / 2) + 20, 50 + margin * size];
const clamp = (value, length) => Math.max(-1, Math.min(length, value));
const at = ([row, col]) => [left + (clamp(col, cols) + 0.5) * size, top + (clamp(row, rows) + 0.5) * size];

function square([x, y], width, color) {
  pen.fillStyle = color;
  pen.fillRect(x - width / 2, y - width / 2, width, width);
}
function disc([x, y], width, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, width / 2, 0, 2 * Math.PI);
  pen.fill();
}
function line(points, width, color) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round", lineCap: "round" });
  pen.beginPath();
  points.forEach((point) => pen.lineTo(...point));
  pen.stroke();
}
function text(words, [x, y], font, color, textAlign = "center") {
  Object.assign(pen, { font: `${font}px sans-serif`, fillStyle: color, textAlign, textBaseline: "middle" });
  pen.fillText(words, x, y);
}

const marks = {
  visited: (point, width) => square(point, width, colors.visited),
  stack: (point, width) => disc(point, Math.max(2, width * sizes.dot), colors.stack),
  route: (point, width) => square(point, width / 2, colors.route),
  fault: (point, width) => text("▲", point, Math.max(width, 18), colors.fault),
  top(point, width) {
    disc(point, Math.max(width * sizes.top, 16) + 3, colors.ink);
    disc(point, Math.max(width * sizes.top, 16), colors.top);
  },
  dead(point, width) {
    square(point, width, colors.dead);
    if (width > 9) text("×", point, width * 2 * sizes.cross, colors.cross);
  },
};

function drawEnd(cell, letter, color, ink) {
  const width = Math.max(size * sizes.end, run.goals.length > 10 ? 0 : 20);
  square(at(cell), width + 3, ink);
  square(at(cell), width, color);
  text(letter, at(cell), `bold ${0.8 * width}`, ink);
}

function drawLabels() {
  const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((gap) => gap * size >= (gap < 10 ? 30 : 60));
  for (let col = 0; col < cols; col += every) text(col, [at([0, col])[0], 28], 19, colors.cross);
  for (let row = 0; row < rows; row += every) {
    text(row, [left - margin * size - 14, at([row, 0])[1]], 19, colors.cross, "right");
  }
  const entries = Object.entries(run.legend);
  entries.forEach(([name, label], index) => {
    const [x, y] = [canvas.width / 2 + (index - entries.length / 2) * 124 + 16, canvas.height - 30];
    marks[name]([x, y], name === "stack" ? 40 : 20);
    text(label, [x + 17, y], 19, colors.ink, "left");
  });
}

function draw(step) {
  const grid = run.grid.flat();
  for (const [when, place, value] of run.edits ?? []) if (when <= step) grid[place] = value;
  square([0, 0], 2 * Math.max(canvas.width, canvas.height), colors.open);
  grid.forEach((wall, place) => wall && square(at([Math.floor(place / cols), place % cols]), size, colors.wall));
  const held = [];
  for (let past = 0; past <= step; past++) {
    if (!run.edits && !run.strays[past]) marks[run.dead[past] ? "dead" : "visited"](at(cells[past]), size);
    if (run.until[past] > step) held.push(past);
  }
  Object.assign(pen, { strokeStyle: `${colors.rule}77`, lineWidth: 1 }).strokeRect(left, top, cols * size, rows * size);
  for (let row = 0; size > 20 && row < rows; row += 2) pen.strokeRect(left, top + row * size, cols * size, size);
  for (let col = 0; size > 20 && col < cols; col += 2) pen.strokeRect(left + col * size, top, size, rows * size);
  const [points, focus] = [held.map((past) => at(cells[past])), run.steps[step][0]];
  if (step === last && run.route) {
    line(run.route.map(at), Math.max(3, 1.4 * size * sizes.line), colors.route);
  } else if (step < last || !run.edits) {
    if (run.isRoute) line(points, Math.max(2, size * sizes.line), colors.stack);
    else held.forEach((past) => run.strays[past] || square(at(cells[past]), size, colors.waiting));
    points.forEach((point) => marks.stack(point, size));
    if (focus !== null) marks.top(at(cells[focus]), size);
    [...held, step].forEach((past) => run.strays[past] && marks.fault(at(cells[past]), size));
  }
  if (step === last || !run.edits) run.goals.forEach((goal) => drawEnd(goal, "G", colors.goal, colors.ink));
  drawEnd(run.start, "S", colors.start, colors.open);
  drawLabels();
}

const now = () => $("slider").valueAsNumber;
const nextBacktrack = () => run.backtracks.find((step) => step > now());
let timer = null;

function go(step) {
  $("slider").value = step;
  const [, above, beside] = run.steps[now()];
  $("above").innerHTML = above.map((piece) => run.pieces[piece]).join("");
  $("beside").innerHTML = beside.map((piece) => run.pieces[piece]).join("");
  $("jump").disabled = nextBacktrack() === undefined;
  draw(now());
  if (now() === last) play(false);
}

function play(on) {
  clearInterval(timer);
  const stride = Math.ceil($("speed").value / 20);
  if (on && now() === last) go(0);
  timer = on ? setInterval(() => go(now() + stride), (1000 * stride) / $("speed").value) : null;
  $("play").textContent = on ? "Pause" : "Play";
}

const pauseAt = (step) => (play(false), go(step));
const keys = {
  ArrowLeft: ($("back").onclick = () => pauseAt(now() - 1)),
  ArrowRight: ($("forward").onclick = () => pauseAt(now() + 1)),
  b: ($("jump").onclick = () => pauseAt(nextBacktrack() ?? now())),
  " ": ($("play").onclick = () => play(!timer)),
  Home: () => pauseAt(0),
  End: () => pauseAt(last),
};
$("slider").oninput = () => go(now());
$("speed").onchange = () => play(Boolean(timer));
document.onkeydown = (event) => {
  const theirs = event.target.matches(event.key === " " ? "button, select" : "select");
  if (!keys[event.key] || theirs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
};
go(0);
