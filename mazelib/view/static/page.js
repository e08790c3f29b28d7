// The player in an exported page. Its frames come from page.py, pictures and all.

function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const run = await unpack("run").json();
const words = new Uint32Array(await unpack("patches").arrayBuffer());
let end = 0;
const patches = run.patchLengths.map((length) => words.subarray(end, (end += length)));

// A patch is an XOR, so the one that leads to a picture also leads back from it.
class PictureSequence {
  constructor([width, height, changes]) {
    this.canvas = element("canvas", { width, height, role: "img" });
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.changes = changes;
    this.index = -1;
  }

  apply([first, number]) {
    const [runs, pixels] = [patches[number], this.pixels];
    for (let at = 0, pixel = first; at < runs.length; at += 3) {
      pixel += runs[at];
      for (const stop = pixel + runs[at + 1]; pixel < stop; pixel++) pixels[pixel] ^= runs[at + 2];
    }
  }

  draw(index, alt) {
    while (this.index < index) this.apply(this.changes[++this.index]);
    while (this.index > index) this.apply(this.changes[this.index--]);
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    this.canvas.setAttribute("aria-label", alt);
    return this.canvas;
  }
}

const sequences = new Map(
  Object.entries(run.sequences).map(([name, data]) => [name, new PictureSequence(data)]),
);
const steps = run.steps; // a long run keeps only some
const frames = (await unpack("frames").text()).split("\n");
const fragments = (numbers) => numbers.map((number) => run.fragments[number]);

function frameAt(step) {
  const frame = JSON.parse(frames[countUpTo(steps, step) - 1]);
  const lanes = frame.lanes.map((lane) => ({
    ...lane,
    panels: fragments(lane.panels).join(""),
    chart: fragments(lane.chart).join(""),
    sketches: fragments(lane.sketches),
    tree: fragments(lane.tree),
    // Drawn only when shown, since the player also looks at frames that it does not show yet.
    get pictures() {
      return lane.pictures.map(({ sequence, index, alt }) => sequences.get(sequence).draw(index, alt));
    },
  }));
  return { ...frame, lanes };
}

function nearest(step, direction) {
  return steps[direction < 0 ? countUpTo(steps, step) - 1 : countUpTo(steps, step - 1)] ?? step;
}

// As `answer` in queries.py.
async function answer(lane, tries, step) {
  for (const [subject, direction] of tries) {
    const its = run.subjects[lane][subject] ?? [];
    const places = { before: countUpTo(its, step - 1) - 1, after: countUpTo(its, step), first: 0, last: its.length - 1 };
    if (places[direction] in its) return its[places[direction]];
  }
  return null;
}

const slider = element("input", { type: "range", max: run.setup.last, value: 0, "aria-label": "Step" });
const player = new Player(run.setup, { get: frameAt, want() {}, nearest, answer }, 0, (step) => (slider.value = step));
slider.oninput = () => player.follow(nearest(slider.valueAsNumber, +1));
document.querySelector(".ml-live").append(element("div", { class: "ml-bar" }, player.controls, slider), player.stage);
player.listenForKeys(document.documentElement);
player.update();
