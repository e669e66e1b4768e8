// One attempt at a puzzle: the entries, their history and the clock. It draws nothing.

class Game {
  constructor(puzzle) {
    this.puzzle = puzzle;
    this.now = this.start();
    this.past = [];
    this.future = [];
    this.spent = 0;
    this.since = null;
    this.hintsUsed = 0;
  }

  start() {
    return { values: [...this.puzzle.givens], notes: {} };
  }

  get values() {
    return this.now.values;
  }

  // Under line clues, nobody has to cross out the empty cells.
  get asFinished() {
    const { has_line_clues, values } = this.puzzle;
    return has_line_clues ? this.values.map((value) => value ?? values[0]) : this.values;
  }

  step(next, merged = false) {
    if (!merged) this.past.push(this.now);
    this.future = [];
    this.now = next;
  }

  place(moves, merged = false) {
    const open = moves.filter(
      ([i, value]) => this.puzzle.givens[i] === null && this.values[i] !== value,
    );
    const values = [...this.values];
    for (const [i, value] of open) values[i] = value;
    if (open.length) this.step({ ...this.now, values }, merged);
    return open.length > 0;
  }

  cycled(i, backwards) {
    const ring = [null, ...clickOrder(this.puzzle)];
    return ring.at((ring.indexOf(this.values[i]) + (backwards ? -1 : 1)) % ring.length);
  }

  note(i, value) {
    if (this.values[i] !== null) return;
    const held = this.now.notes[i] ?? [];
    const toggled = this.puzzle.values.filter(
      (v) => value !== null && held.includes(v) !== (v === value),
    );
    this.step({ ...this.now, notes: { ...this.now.notes, [i]: toggled } });
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.now);
    this.now = from.pop();
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  reset() {
    this.step(this.start());
  }

  get elapsed() {
    return this.spent + (this.since === null ? 0 : performance.now() - this.since);
  }

  get clock() {
    const seconds = Math.floor(this.elapsed / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }

  set running(on) {
    this.spent = this.elapsed;
    this.since = on ? performance.now() : null;
  }
}
