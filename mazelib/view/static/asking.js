// A lane whose lines, cells, tree and output can be chosen, to go to a step. asking.py is its other half.

// Up and Down move a mark among some items, and the other keys act on the marked one.
function makeChooser(list, label, getItems, actions) {
  let index = -1;
  const voice = element("span", { class: "ml-voice", "aria-live": "polite" });
  for (const [name, value] of Object.entries({ tabindex: 0, role: "group", "aria-label": label, "data-own-keys": "" })) {
    list.setAttribute(name, value);
  }
  const mark = () => {
    const items = getItems();
    for (const item of list.querySelectorAll(".ml-chosen")) item.classList.remove("ml-chosen");
    items[index]?.classList.add("ml-chosen");
    return items[index];
  };
  list.addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.shiftKey) return;
    const items = getItems();
    const move = { ArrowUp: -1, ArrowDown: +1 }[event.key];
    if (move) {
      if (!items[index]) index = Math.max(0, items.findIndex((item) => item.matches(".ml-lit"))) - (move > 0);
      index = Math.max(0, Math.min(items.length - 1, index + move));
      mark()?.scrollIntoView({ block: "nearest" });
      voice.textContent = items[index]?.textContent ?? "";
    } else if (actions[event.key] && items[index]) actions[event.key](items[index], index);
    else return;
    event.preventDefault();
  });
  return { voice, mark };
}

// The parts of a test that ran are underlined, and each is followed by how it came out.
function markedLine(text, marks) {
  const letters = [...text];
  const parts = [];
  let done = 0;
  for (const { first, end, outcome, tag } of marks.sort((one, other) => one.first - other.first)) {
    if (first < done) continue;
    const attributes = { class: `ml-test ml-${outcome}`, "data-tag": tag };
    parts.push(letters.slice(done, first).join(""), element("span", attributes, letters.slice(first, end).join("")));
    done = end;
  }
  return [...parts, letters.slice(done).join("") || (parts.length ? "" : " ")];
}

class AskingLaneView extends LaneView {
  // `ask(tries)` and `goTo(findStep)` move the player.
  constructor(setup, ask, goTo) {
    super(setup);
    Object.assign(this, { ask, goTo, text: setup.source, marked: [] });
    this.tree = element("div", { class: "ml-tree" });
    this.scene = element("div", { class: "ml-scene" });
    this.side = element("div", { class: "ml-side", tabindex: 0, role: "group", "aria-label": "Values" }, this.panels);
    const notes = element("div", { class: "ml-notes" });
    notes.innerHTML = setup.asking.notes;
    this.root.classList.add("ml-asking");
    this.root.style.setProperty("--shape", setup.asking.shape);
    this.root.replaceChildren(this.heading, this.reason, this.scene, this.tree, this.source, this.side, notes);
    this.numberLines(setup.asking.runs);
    if (setup.asking.hasTree) this.listenToTree();
    if (setup.asking.printed.length) this.listPrinted(setup.asking.printed);
    this.scene.onclick = ({ target, clientX }) => {
      const row = target.closest("[data-cells]");
      if (!row) return;
      const [steps, { left, width }] = [row.dataset.cells.split(" "), row.getBoundingClientRect()];
      this.goTo(() => Number(steps[Math.floor(((clientX - left) / width) * steps.length)].replace(/\D/, "")));
    };
  }

  numberLines(runs) {
    const lines = [...this.source.children];
    this.source.style.setProperty("--digits", String(lines.length).length);
    const toRun = (index, isBack) =>
      this.ask([[`line ${index}`, isBack ? "before" : "after"], [`line ${index}`, isBack ? "last" : "first"]]);
    lines.forEach((line, index) => {
      line.dataset.number = index + 1;
      if (runs[index] === null) return;
      line.dataset.runs = runs[index] ? `${runs[index].toLocaleString("en")}×` : "never";
      line.title = runs[index] ? "Click: its next run. Click its number: its previous run." : "This line never ran.";
      line.onclick = (event) => {
        const isOnNumber = event.clientX - line.getBoundingClientRect().left < parseFloat(getComputedStyle(line, "::before").width) + 4;
        if (runs[index] && getSelection().isCollapsed) toRun(index, isOnNumber || event.shiftKey);
      };
      line.onmousedown = (event) => event.shiftKey && event.preventDefault(); // which would select text
    });
    const label = "Code. Up and Down choose a line, Enter goes to its next run, and Backspace to its previous one.";
    const actions = { Enter: (_, index) => toRun(index, false), Backspace: (_, index) => toRun(index, true) };
    this.root.append(makeChooser(this.source, label, () => lines, actions).voice);
  }

  listenToTree() {
    const label = "Search tree. Up and Down choose a node, Enter goes to its call, and Backspace to its return.";
    const actions = {
      Enter: (node) => this.goTo((step) => stepOfLink(node, step)),
      Backspace: (node) => this.goTo((step) => Number(node.dataset.then ?? step)),
    };
    const nodes = () => [...this.tree.querySelectorAll("[data-goes-to]")].sort((a, b) => a.dataset.goesTo - b.dataset.goesTo);
    this.treeChooser = makeChooser(this.tree, label, nodes, actions);
    this.root.append(this.treeChooser.voice);
  }

  // All that the run prints is listed from the start, faintly, so that each line can be gone to.
  listPrinted(printed) {
    const kind = (text) => (text.includes(", ") ? "ml-wraps" : ""); // a list may wrap, but not a drawing
    const row = ([step, text]) => element("div", { class: `ml-printed ml-code ${kind(text)}`, "data-goes-to": step }, text || " ");
    this.printed = element("div", { class: "ml-output" }, ...printed.map(row));
    this.printedSteps = printed.map(([step]) => step);
    this.printedCount = 0;
    const heading = element("div", {}, element("b", {}, "Printed"), " ", element("small", {}, "click a line"));
    const label = "Printed. Up and Down choose a line, and Enter goes to the step that printed it.";
    const { voice } = makeChooser(this.printed, label, () => [...this.printed.children], { Enter: (line) => line.click() });
    this.side.append(element("div", { class: "ml-box" }, heading, this.printed));
    this.root.append(voice);
  }

  show(frame, step) {
    for (const index of this.marked) this.source.children[index].textContent = this.text[index] || " ";
    this.marked = [...new Set(frame.tests.map(({ line }) => line))];
    for (const index of this.marked) {
      const marks = frame.tests.filter(({ line }) => line === index);
      this.source.children[index].replaceChildren(...markedLine(this.text[index], marks));
    }
    const svgs = frame.sketches.join("");
    if (svgs !== this.sceneSvgs) this.scene.innerHTML = this.sceneSvgs = svgs;
    if (frame.tree !== this.treeSvg) this.tree.innerHTML = this.treeSvg = frame.tree;
    this.treeChooser?.mark();
    super.show(frame);
    if (this.printed) this.showPrinted(step);
  }

  showPrinted(step) {
    const lines = this.printed.children;
    while (this.printedSteps[this.printedCount] <= step) lines[this.printedCount++].classList.add("ml-done");
    while (this.printedSteps[this.printedCount - 1] > step) lines[--this.printedCount].classList.remove("ml-done");
    const newest = lines[Math.max(0, this.printedCount - 1)];
    const top = newest.offsetTop - this.printed.scrollTop;
    if (top < 0 || top + newest.offsetHeight > this.printed.clientHeight) {
      this.printed.scrollTop = newest.offsetTop - this.printed.clientHeight / 2;
    }
  }
}

// A node goes to its call and, when the player is there already, to its return.
function stepOfLink({ dataset }, step) {
  return Number(Number(dataset.goesTo) === step && dataset.then ? dataset.then : dataset.goesTo);
}

// The steps that Play and the keys pass over, as ranges: [first, end, first, end, …].
class Passing {
  constructor(gaps = []) {
    let step = 0;
    this.bounds = gaps.map((gap) => (step += gap));
    this.isOn = true;
  }

  // From a step inside a helper, reached by a question or the slider, it goes line by line.
  next(step, direction) {
    const [here, there] = [step, step + direction].map((one) => countUpTo(this.bounds, one));
    if (!this.isOn || there % 2 === 0 || here === there) return step + direction;
    return direction > 0 ? this.bounds[there] : this.bounds[there - 1] - 1;
  }
}

// How many of some sorted numbers are at most `value`.
function countUpTo(numbers, value) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
