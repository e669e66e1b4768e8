// Play a puzzle. The host supplies what needs a solver; each call may return a promise:
//   hint(values), faults(values) for a puzzle without checks, another(), and briefing().

class Player {
  constructor(puzzle, host) {
    this.puzzle = puzzle;
    this.host = host;
    this.game = new Game(puzzle);
    this.typed = numberTyper();
    this.marks = {};
    this.chain = [];
    this.hasKeypad = puzzle.values.length > 2;
    this.board = new BoardView(puzzle, {
      activate: (i, backwards, wasSelected) => {
        // With a keypad, the first click only chooses the cell.
        if (!this.hasKeypad || (wasSelected && !this.pencilling))
          this.place([[i, this.game.cycled(i, backwards)]]);
      },
      drag: (i, from) => {
        if (puzzle.look === "shading") this.place([[i, this.game.values[from]]], true);
      },
      key: (i, event) => this.key(i, event),
    });
    this.build();
    this.draw();
  }

  build() {
    const change = (name) => () => this.change(() => this.game[name]());
    this.clock = el("span", { role: "timer", class: "ohno-clock" });
    this.status = el("p", { role: "status", class: "ohno-status" });
    this.ending = el("div", { class: "ohno-ending" });
    this.cover = el("div", { class: "ohno-cover" }, "Paused");
    this.buttons = {
      undo: button("Undo", change("undo")),
      redo: button("Redo", change("redo")),
      reset: button("Reset", change("reset")),
      check: button("Check", () => this.check()),
      hint: button("Hint", () => this.hint()),
      pause: button("Pause", () => this.togglePause()),
    };
    const { undo, redo, reset, check, hint, pause } = this.buttons;
    const keys =
      "Arrows move, Space cycles, Delete clears. H hint, C check, Z undo, Y redo, P pause";
    this.node = el(
      "div",
      { class: "ohno-player" },
      bar(
        this.clock,
        pause,
        button("New puzzle", () => this.ask(() => this.host.another())),
      ),
      el("div", { class: "ohno-stage" }, this.board.node, this.cover),
      ...(this.hasKeypad ? this.keypad() : []),
      bar(undo, redo, reset, check, hint),
      this.status,
      this.ending,
      el("p", { class: "ohno-help" }, this.puzzle.instructions),
      el("p", { class: "ohno-help ohno-keys" }, keys + (this.hasKeypad ? ", N pencil." : ".")),
    );
  }

  keypad() {
    const p = this.puzzle,
      enter = (value) => () => this.enter(this.board.selected, value);
    const toggle = (label, name) => (this.buttons[name] = button(label, () => this.toggle(name)));
    const digits = bar(...p.values.map((value, n) => button(p.symbols[n], enter(value))));
    digits.classList.add("ohno-keypad");
    const automatic = p.checks ? [toggle("Candidates", "automatic")] : [];
    return [
      digits,
      bar(button("Erase", enter(null)), toggle("Pencil", "pencilling"), ...automatic),
    ];
  }

  toggle(name) {
    this[name] = !this[name];
    this.draw();
  }

  // The clock runs while the player is on show, and neither paused nor finished.
  set shown(on) {
    clearInterval(this.ticker);
    this.ticker = on ? setInterval(() => (this.clock.textContent = this.game.clock), 250) : null;
    this.draw();
  }

  key(i, event) {
    const p = this.puzzle,
      key = event.key.toLowerCase();
    const value = valueOfTyping(p, event.key, i, this.typed);
    if (value !== undefined) {
      const joined = value !== null && symbolOf(p, value).length > 1;
      if (joined && this.pencilling) this.game.undo(); // the first digit's mark
      this.enter(i, value);
      return true;
    }
    const z = event.shiftKey ? "redo" : "undo";
    const names = { h: "hint", c: "check", z, y: "redo", p: "pause", n: "pencilling" };
    this.buttons[names[key]]?.click();
    return names[key] in this.buttons;
  }

  enter(i, value) {
    const noting = value === null ? this.game.values[i] === null : this.pencilling;
    if (!noting) this.place([[i, value]]);
    else if (!this.won) this.change(() => this.game.note(i, value));
  }

  place(moves, merged = false) {
    if (!this.won) this.change(() => this.game.place(moves, merged));
  }

  change(act) {
    if (this.paused || act() === false) return;
    this.won = this.offered = null;
    this.say("");
    const full = !this.game.values.includes(null);
    if (!this.game.asFinished.includes(null)) this.check(!full);
  }

  say(text, marks = {}, chain = []) {
    this.status.textContent = text;
    this.marks = marks;
    this.chain = chain;
    this.draw();
  }

  // An answer is dropped if the board has moved on meanwhile.
  async ask(question, use = (text) => this.say(text ?? "")) {
    const before = this.game.now;
    try {
      let answer = question();
      if (answer instanceof Promise) {
        this.say("Thinking…");
        answer = await answer;
      }
      if (before === this.game.now) use(answer);
    } catch (error) {
      if (before === this.game.now) this.say(error.message);
    }
  }

  faults(values) {
    return this.puzzle.checks ? faultsOf(this.puzzle, values) : this.host.faults(values);
  }

  check(quietly = false) {
    const finished = this.game.asFinished,
      values = this.game.values;
    const open = values.filter((value) => value === null).length;
    const report = (faults) => {
      const text = faults
        .slice(0, 3)
        .map((fault) => fault.message)
        .join("; ");
      const more = faults.length > 3 ? `; and ${faults.length - 3} more` : "";
      if (!faults.length) this.say(`No fault so far. Cells left: ${open}.`);
      else this.say(`Not yet: ${text}${more}.`, { wrong: faults.flatMap((fault) => fault.cells) });
    };
    const partly = () => (quietly ? this.say("") : this.ask(() => this.faults(values), report));
    if (finished.includes(null)) return partly();
    this.ask(
      () => this.faults(finished),
      (faults) => (faults.length ? partly() : this.win()),
    );
  }

  hint() {
    if (this.offered) return this.place(this.offered);
    this.ask(
      () => this.host.hint(this.game.values),
      (hint) => {
        this.offered = hint.moves.length ? hint.moves : null;
        this.game.hintsUsed += this.offered ? 1 : 0;
        const marks = { reason: hint.places, target: hint.moves.map(([i]) => i) };
        this.say(hint.text, marks, hint.chain);
      },
    );
  }

  togglePause() {
    this.toggle("paused");
    (this.paused ? this.buttons.pause : this.board.cells[this.board.selected]).focus();
  }

  win() {
    this.won = true;
    this.say(`Solved in ${this.game.clock}.`);
  }

  summary() {
    const { band, techniques } = this.host.briefing() ?? {};
    const used = Object.entries(techniques ?? {}).map(([name, times]) => `${name} (${times})`);
    const facts = [
      `Score ${this.puzzle.score}`,
      `Hints ${this.game.hintsUsed}`,
      band && `Band ${band}`,
    ];
    return [
      el("p", {}, el("b", {}, facts.filter(Boolean).join(" · "))),
      ...(used.length ? [el("p", {}, `Techniques needed: ${used.join(", ")}`)] : []),
    ];
  }

  // What each number sees so far. Once the puzzle is won, discs without a number show it too.
  seen() {
    const p = this.puzzle,
      { values } = this.game;
    if (!p.meaning?.sight) return undefined;
    const count = seenFrom(p, values),
      everywhere = this.won && p.look === "discs";
    const shows = (i) => p.numbers[i] !== null || (everywhere && values[i] === p.meaning.on);
    return (i) => (shows(i) ? count(i) : null);
  }

  draw() {
    const { game, puzzle: p, buttons } = this,
      idle = Boolean(this.paused || this.won);
    game.running = this.ticker && !idle;
    const uncrossed = (value) => (value === p.values[0] ? null : value);
    this.board.draw({
      values: this.won && p.has_line_clues ? game.values.map(uncrossed) : game.values,
      seen: this.seen(),
      notes: this.automatic ? candidatesOf(p, game.values) : game.now.notes,
      marks: this.marks,
      chain: this.chain,
    });
    this.node.classList.toggle("ohno-paused", Boolean(this.paused));
    this.node.classList.toggle("ohno-won", Boolean(this.won));
    this.clock.textContent = game.clock;
    this.ending.replaceChildren(...(this.won ? this.summary() : []));
    buttons.pause.textContent = this.paused ? "Resume" : "Pause";
    buttons.hint.textContent = this.offered ? "Place" : "Hint";
    buttons.undo.disabled = this.paused || !game.past.length;
    buttons.redo.disabled = this.paused || !game.future.length;
    buttons.reset.disabled = this.paused;
    buttons.check.disabled = buttons.hint.disabled = idle;
    buttons.pause.disabled = this.won;
    for (const name of ["pencilling", "automatic"])
      if (buttons[name]) press(buttons[name], !!this[name]);
  }
}
