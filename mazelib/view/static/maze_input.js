// What the quiz and the editor share: which cell a pointer is on.
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

class MazeInput {
  constructor(geometry, label) {
    this.geometry = geometry;
    this.root = element("div", { class: "ml-maze-input", tabindex: 0, role: "application", "aria-label": label });
    this.root.dataset.geometry = JSON.stringify(geometry);
  }

  show(image) {
    if (this.image) this.image.replaceWith(image);
    else this.root.prepend(image);
    this.image = image;
    this.root.style.setProperty("--width", image.naturalWidth);
    this.root.style.setProperty("--height", image.naturalHeight);
  }

  cellAt({ clientX, clientY }) {
    const { left, top, cell } = this.geometry;
    const box = this.image.getBoundingClientRect();
    const zoom = this.image.naturalWidth / box.width;
    const [y, x] = [(clientY - box.top) * zoom - top, (clientX - box.left) * zoom - left];
    return [Math.floor(y / cell), Math.floor(x / cell)];
  }

  clamp([row, col]) {
    const { rows, cols } = this.geometry;
    return [Math.max(0, Math.min(rows - 1, row)), Math.max(0, Math.min(cols - 1, col))];
  }

  contains(cell) {
    return isSame(cell, this.clamp(cell));
  }

  // Lay an element over a cell.
  place(marker, [row, col]) {
    const { left, top, cell } = this.geometry;
    marker.style.left = `calc(100% * ${left + col * cell} / var(--width))`;
    marker.style.top = `calc(100% * ${top + row * cell} / var(--height))`;
    marker.style.width = `calc(100% * ${cell} / var(--width))`;
    return marker;
  }
}

function isSame(one, other) {
  return `${one}` === `${other}`;
}
