// Draw a board and report clicks and keys. It knows nothing of playing or editing.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

class BoardView {
  // on: { activate(index, backwards, wasSelected), key(index, event), drag(index, from) }
  constructor(puzzle, on) {
    this.puzzle = puzzle;
    this.on = on;
    this.selected = 0;
    this.cells = puzzle.givens.map((_, i) => this.makeCell(i));
    this.margins = puzzle.lines.map((_, n) =>
      el("div", { role: n < puzzle.height ? "rowheader" : "columnheader", class: "ohno-margin" }),
    );
    const { height, width } = puzzle,
      lined = puzzle.look === "shading";
    const row = (...cells) => el("div", { role: "row" }, ...cells);
    const rows = range(height).map((r) =>
      row(...(lined ? [this.margins[r]] : []), ...this.cells.slice(r * width, (r + 1) * width)),
    );
    if (lined) rows.unshift(row(el("div"), ...this.margins.slice(height)));
    const label = `${puzzle.rules} board, ${height} by ${width}`;
    this.grid = el(
      "div",
      { role: "grid", "aria-label": label, class: `ohno-${puzzle.look}` },
      ...rows,
    );
    this.grid.style.gridTemplateColumns = `${lined ? "auto " : ""}repeat(${width}, var(--cell))`;
    this.grid.addEventListener("keydown", (event) => this.key(event));
    this.node = el("div", { class: "ohno-board" }, this.grid);
  }

  makeCell(i) {
    const p = this.puzzle,
      [high, wide] = p.box ?? [p.height, p.width];
    const r = Math.floor(i / p.width),
      c = i % p.width;
    const cell = el("div", { role: "gridcell", tabindex: i ? -1 : 0, "data-index": i });
    const heavy = {
      top: r === 0,
      left: c === 0,
      bottom: (r + 1) % high === 0 || r === p.height - 1,
      right: (c + 1) % wide === 0 || c === p.width - 1,
    };
    cell.dataset.heavy = Object.keys(heavy)
      .filter((side) => heavy[side])
      .join(" ");
    const activate = (event) => {
      const wasSelected = this.selected === i && this.touched;
      this.select(i);
      this.on.activate(i, event.button === 2 || event.shiftKey, wasSelected);
    };
    // A mouse acts on the press, so that it can drag; a finger on the tap, so that it can scroll.
    cell.addEventListener("pointerdown", (event) => {
      this.pressed = event.pointerType === "mouse" ? i : null;
      if (this.pressed === null) return;
      activate(event);
      const release = () => setTimeout(() => (this.pressed = null));
      document.addEventListener("pointerup", release, { once: true });
    });
    cell.addEventListener("click", (event) => this.pressed === i || activate(event));
    cell.addEventListener("pointerenter", (event) => {
      if (event.buttons && this.pressed != null && p.look === "shading")
        this.on.drag(i, this.pressed);
    });
    cell.addEventListener("contextmenu", (event) => event.preventDefault());
    return cell;
  }

  select(i) {
    this.cells[this.selected].tabIndex = -1;
    this.cells[this.selected].removeAttribute("aria-selected");
    this.selected = i;
    this.touched = true;
    this.cells[i].tabIndex = 0;
    this.cells[i].setAttribute("aria-selected", true);
    this.cells[i].focus();
  }

  key(event) {
    const { height, width } = this.puzzle,
      i = this.selected;
    const clamp = (n, size) => Math.max(0, Math.min(size - 1, n));
    if (event.altKey || ((event.ctrlKey || event.metaKey) && !"zZyY".includes(event.key))) return;
    if (event.key in MOVES) {
      const [down, right] = MOVES[event.key];
      this.select(
        clamp(Math.floor(i / width) + down, height) * width + clamp((i % width) + right, width),
      );
    } else if (event.key === " " || event.key === "Enter")
      this.on.activate(i, event.shiftKey, true);
    else if (!this.on.key(i, event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  // seen: a count for each blue; notes: pencil marks; marks: a name for each set of places.
  draw({ values, seen = null, everyCount = false, notes = [], marks = {} }) {
    const p = this.puzzle,
      sets = Object.entries(marks).map(([name, list]) => [name, new Set(list)]);
    const marksAt = (place) => sets.filter(([, set]) => set.has(place)).map(([name]) => name);
    this.cells.forEach((cell, i) => {
      const position = p.values.indexOf(values[i]),
        number = p.numbers[i],
        given = p.givens[i] !== null;
      const count = seen && values[i] === BLUE && (number !== null || everyCount) ? seen[i] : null;
      const pencilled = position < 0 ? (notes[i] ?? []) : [];
      const words = [
        p.names[position] ?? "undecided",
        number !== null && `number ${number}`,
        count !== null && `sees ${count}`,
        given && "given",
        pencilled.length && `candidates ${pencilled.join(" ")}`,
        ...marksAt(i),
      ];
      const place = `row ${Math.floor(i / p.width) + 1}, column ${(i % p.width) + 1}`;
      const label = `${place}: ${words.filter(Boolean).join(", ")}`;
      if (cell.getAttribute("aria-label") === label) return;
      cell.setAttribute("aria-label", label);
      cell.dataset.value = position < 0 ? "" : position;
      cell.className = [given && "given", ...marksAt(i)]
        .filter(Boolean)
        .map((n) => `ohno-${n}`)
        .join(" ");
      cell.replaceChildren(...this.content(position, number, count, pencilled));
    });
    if (p.look === "shading") this.drawMargins(marksAt);
    else this.grid.style.setProperty("--columns", p.width);
  }

  content(position, number, count, pencilled) {
    const p = this.puzzle;
    if (pencilled.length) {
      const slots = p.values.map((value) => el("i", {}, pencilled.includes(value) ? value : ""));
      const across = Math.ceil(Math.sqrt(slots.length));
      return [el("span", { class: "ohno-notes", style: `--across: ${across}` }, ...slots)];
    }
    if (p.look === "symbols") return [p.symbols[position] ?? ""];
    if (number === null) return count === null ? [] : [el("small", {}, count)];
    if (count === null || count === number) return [el("b", {}, number)];
    return [
      el("small", {}, `${count}/`),
      el("b", { class: number > 9 ? "ohno-long" : "" }, number),
    ];
  }

  drawMargins(marksAt) {
    const p = this.puzzle;
    this.margins.forEach((margin, n) => {
      const runs = p.lines[n]?.length === 0 ? [0] : (p.lines[n] ?? ["?"]);
      margin.replaceChildren(...runs.map((run) => el("span", {}, run)));
      margin.className = ["margin", ...marksAt(p.givens.length + n)]
        .map((m) => `ohno-${m}`)
        .join(" ");
    });
    const widest = Math.max(...this.margins.slice(0, p.height).map((m) => m.children.length));
    this.grid.style.setProperty("--columns", p.width + 0.7 * widest + 0.3);
  }
}

// The value that a key stands for: null to clear, undefined for none.
function valueOfKey(p, key) {
  if (["Delete", "Backspace", "."].includes(key)) return null;
  const letters = { discs: { r: 0, "#": 0, b: 1, o: 1 }, shading: { x: 0, f: 1, "#": 1 } }[p.look];
  const symbol = p.symbols.findIndex((text) => text.toLowerCase() === key.toLowerCase());
  return p.values[letters?.[key.toLowerCase()] ?? symbol];
}
