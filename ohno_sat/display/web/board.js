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
      lined = puzzle.has_line_clues;
    const row = (...cells) => el("div", { role: "row" }, ...cells);
    const rows = range(height).map((r) =>
      row(...(lined ? [this.margins[r]] : []), ...this.cells.slice(r * width, (r + 1) * width)),
    );
    if (lined) rows.unshift(row(el("div"), ...this.margins.slice(height)));
    const joined = puzzle.wrap ? ", opposite edges joined" : "";
    const label = `${puzzle.rules} board, ${height} by ${width}${joined}`;
    this.grid = el(
      "div",
      { role: "grid", "aria-label": label, class: `ohno-${puzzle.look}` },
      ...rows,
    );
    this.grid.classList.toggle("ohno-lined", lined);
    this.grid.classList.toggle("ohno-wrap", puzzle.wrap);
    this.grid.style.setProperty("--letters", Math.max(...puzzle.symbols.map((s) => s.length)));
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
    const outer = {
      top: r === 0,
      left: c === 0,
      bottom: r === p.height - 1,
      right: c === p.width - 1,
    };
    const heavy = {
      ...outer,
      bottom: outer.bottom || (r + 1) % high === 0,
      right: outer.right || (c + 1) % wide === 0,
    };
    const listed = (sides) => Object.keys(sides).filter((side) => sides[side]);
    cell.dataset.heavy = listed(heavy).join(" ");
    if (p.wrap)
      cell.dataset.joined = listed(outer).join(" ");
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
      if (event.buttons && this.pressed != null) this.on.drag(i, this.pressed);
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

  // seen: gives a cell's count, or null; notes: pencil marks; marks: a name for each set of places.
  // chain: the cells that each step of an argument would decide.
  draw({ values, seen = () => null, notes = [], marks = {}, chain = [] }) {
    const stepAt = new Map(chain.flatMap((cells, k) => cells.map((i) => [i, k + 1])));
    const p = this.puzzle,
      sets = Object.entries(marks).map(([name, list]) => [name, new Set(list)]);
    const marksAt = (place) => sets.filter(([, set]) => set.has(place)).map(([name]) => name);
    this.cells.forEach((cell, i) => {
      const position = p.values.indexOf(values[i]),
        number = p.numbers[i],
        given = p.givens[i] !== null;
      const count = seen(i);
      const pencilled = position < 0 ? (notes[i] ?? []) : [];
      const words = [
        p.names[position] ?? "undecided",
        number !== null && `number ${number}`,
        count !== null && `sees ${count}`,
        given && "given",
        pencilled.length && `candidates ${pencilled.map((v) => symbolOf(p, v)).join(" ")}`,
        ...marksAt(i),
        stepAt.has(i) && `step ${stepAt.get(i)}`,
      ];
      const place = `row ${Math.floor(i / p.width) + 1}, column ${(i % p.width) + 1}`;
      const label = `${place}: ${words.filter(Boolean).join(", ")}`;
      if (cell.getAttribute("aria-label") === label) return;
      cell.setAttribute("aria-label", label);
      cell.dataset.value = position < 0 ? "" : position;
      const tone = position >= 0 && (values[i] === p.dark ? "dark" : "light");
      cell.className = [tone, given && "given", number !== null && "numbered", ...marksAt(i)]
        .filter(Boolean)
        .map((n) => `ohno-${n}`)
        .join(" ");
      cell.replaceChildren(...this.content(position, number, count, pencilled));
      if (stepAt.has(i)) cell.append(el("span", { class: "ohno-step" }, stepAt.get(i)));
    });
    if (p.has_line_clues) this.drawMargins(marksAt);
    else this.grid.style.setProperty("--columns", p.width);
  }

  content(position, number, count, pencilled) {
    const p = this.puzzle,
      parts = [];
    if (pencilled.length) {
      const slots = p.values.map((v) => el("i", {}, pencilled.includes(v) ? symbolOf(p, v) : ""));
      const across = Math.ceil(Math.sqrt(slots.length));
      parts.push(el("span", { class: "ohno-notes", style: `--across: ${across}` }, ...slots));
    } else if (p.look === "symbols" && position >= 0)
      parts.push(el("span", { class: "ohno-symbol" }, p.symbols[position]));
    if (number !== null || count !== null)
      parts.push(el("span", { class: "ohno-number" }, ...this.numeral(number, count)));
    return parts;
  }

  numeral(number, count) {
    if (number === null) return [el("small", {}, count)];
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

const symbolOf = (p, value) => p.symbols[p.values.indexOf(value)];
const lightValue = (p) => p.values.find((value) => value !== p.dark);

// A first click gives a blue disc, or a shaded square.
function clickOrder(p) {
  const orders = { discs: [lightValue(p), p.dark], shading: [p.dark, lightValue(p)] };
  return p.values.length === 2 ? (orders[p.look] ?? p.values) : p.values;
}

// The value that a key stands for: null to clear, undefined for none.
function valueOfKey(p, key) {
  if (["Delete", "Backspace", "."].includes(key)) return null;
  const [dark, light] = [p.dark, lightValue(p)];
  const letters = { discs: { r: dark, b: light }, shading: { f: dark, x: light } }[p.look];
  const spelt = [key, key.toUpperCase(), key.toLowerCase()].find((s) => p.symbols.includes(s));
  return spelt ? p.values[p.symbols.indexOf(spelt)] : letters?.[key.toLowerCase()];
}

// The same, but digits in quick succession may spell a symbol such as 12.
function valueOfTyping(p, key, index, typed) {
  const largest = Math.max(...p.symbols.filter((s) => /^\d+$/.test(s)).map(Number));
  const joins = largest > 9 && /^\d$/.test(key);
  return valueOfKey(p, joins ? String(typed(index, +key, largest)) : key);
}
