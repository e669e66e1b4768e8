// Edit a puzzle. Python owns it: send(action, arguments) asks for a change, and show() follows.

// The other brushes place a value.
const FROM_SOLUTION = { label: "From solution" },
  DRAW = { label: "Draw" },
  NUMBER = { label: "Number" };

class Editor {
  constructor(send, { formats }) {
    this.send = send;
    this.waiting = 0;
    this.showing = null; // which of the two solutions
    this.typed = numberTyper();
    this.number = el("input", { type: "number", min: 0, value: 1, "aria-label": "Clue number" });
    this.number.addEventListener("input", () => this.pick(NUMBER));
    [this.settings, this.brushes, this.stage] = [bar(), bar(), el("div")];
    this.verdict = el("p", { role: "status", class: "ohno-verdict" });
    this.notice = el("p", { role: "alert", class: "ohno-status" });
    this.flipper = button("", () => this.flip());
    this.adviser = button("Add best clue", () =>
      this.act("accept", { revision: this.state.revision }),
    );
    this.node = el(
      "div",
      { class: "ohno-editor" },
      this.settings,
      this.brushes,
      this.stage,
      this.verdict,
      bar(
        this.flipper,
        this.adviser,
        ...["Undo", "Clear"].map((n) => button(n, () => this.act(n.toLowerCase()))),
      ),
      this.notice,
      this.files(formats),
    );
  }

  async act(action, values = {}) {
    this.waiting++;
    this.notice.textContent = "";
    this.draw();
    try {
      return await this.send(action, values);
    } catch (error) {
      this.notice.textContent = error.message;
      this.drawSettings();
    } finally {
      this.waiting--;
      this.draw();
    }
  }

  files(formats) {
    const text = el("textarea", {
      rows: 5,
      "aria-label": "Puzzle text",
      placeholder: "A puzzle or its URL",
    });
    const format = select("Format", [...formats, "pack"], () => {});
    const load = async (name, bytes) => {
      const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      const note = await this.act("open", { name, content });
      if (note) this.notice.textContent = note;
    };
    const file = el("input", { type: "file", "aria-label": "Open a puzzle or a rule file" });
    file.addEventListener("change", async () => {
      const [chosen] = file.files;
      if (chosen.size > 1 << 22) this.notice.textContent = "Over 4 MiB: use widget.load() instead.";
      else await load(chosen.name, new Uint8Array(await chosen.arrayBuffer()));
      file.value = "";
    });
    const write = (use) => async () => {
      const content = await this.act("write", { format: format.value });
      if (content) use(Uint8Array.from(atob(content), (c) => c.charCodeAt(0)));
    };
    const download = (bytes) => {
      const suffix = { jsonl: "jsonl", non: "non", pack: "pack", "ohno-json": "json" }[
        format.value
      ];
      const href = URL.createObjectURL(new Blob([bytes]));
      el("a", { href, download: `puzzle.${suffix ?? "txt"}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    return el(
      "details",
      {},
      el("summary", {}, "Load and save"),
      el("p", { class: "ohno-help" }, "Paste a puzzle, or choose a puzzle file or a .toml rule file."),
      text,
      bar(
        button("Load text", () => load("text", new TextEncoder().encode(text.value))),
        file,
      ),
      bar(
        format,
        button(
          "Show text",
          write((bytes) => (text.value = new TextDecoder().decode(bytes))),
        ),
        button("Download", write(download)),
      ),
    );
  }

  show(state) {
    // A rule file can change under the same name, so the name alone does not tell.
    const frame = ({ puzzle, choices }) => {
      const { givens, numbers, lines, score, checks, shared, ...rest } = puzzle;
      return JSON.stringify([rest, choices]);
    };
    const changed = !this.state || frame(this.state) !== frame(state);
    this.state = state;
    if (changed) {
      this.board = new BoardView(state.puzzle, {
        activate: (i, backwards) => this.apply(i, backwards),
        drag: (i) => this.brush === DRAW && this.act("paint", { index: i, value: this.ink }),
        key: (i, event) => this.key(i, event),
      });
      this.stage.replaceChildren(this.board.node);
      this.drawSettings();
      this.drawBrushes();
    }
    this.board.puzzle = state.puzzle;
    this.draw();
  }

  drawSettings() {
    const p = this.state.puzzle,
      focused = this.settings.querySelector(":focus")?.name;
    const { choices, chosen } = this.state;
    const preset = select("Rules", choices, () =>
      this.act("rules", { spec: choices[preset.selectedIndex] }),
    );
    Object.assign(preset, { selectedIndex: choices.indexOf(chosen), name: "rules" });
    const side = (name) => {
      const onchange = (event) => this.act("resize", { [name]: Number(event.target.value) });
      return labelled(name, el("input", { type: "number", name, min: 1, value: p[name], onchange }));
    };
    const switches = Object.entries(p.switches).map(([name, on]) => {
      const onchange = () => this.act("switch", { name, on: !on });
      const box = el("input", { type: "checkbox", name, onchange, ...(on && { checked: "" }) });
      return el("label", {}, box, name.replaceAll("_", " "));
    });
    this.settings.replaceChildren(preset, side("height"), side("width"), bar(...switches));
    if (focused) this.settings.querySelector(`[name=${CSS.escape(focused)}]`)?.focus();
  }

  drawBrushes() {
    const p = this.state.puzzle;
    const values = p.values.map((value, n) => ({ label: p.names[n], value }));
    const all = p.has_line_clues
      ? [DRAW, FROM_SOLUTION]
      : [FROM_SOLUTION, ...values, ...(p.meaning ? [NUMBER] : [])];
    this.palette = new Map(all.map((brush) => [brush, button(brush.label, () => this.pick(brush))]));
    this.brushes.replaceChildren(...this.palette.values(), ...(p.meaning ? [this.number] : []));
    const kept = p.has_line_clues ? DRAW : all.find(({ label }) => label === this.brush?.label);
    this.pick(kept ?? all[0]);
  }

  pick(brush) {
    this.brush = brush;
    this.palette.forEach((node, other) => press(node, other === brush));
  }

  // Where a number leaves its cell's value open, the two are set and removed apart.
  setValue(index, value) {
    const p = this.state.puzzle;
    const number = p.meaning?.on === null ? p.numbers[index] : null;
    return this.act("clue", { index, value, number });
  }

  setNumber(index, number) {
    const p = this.state.puzzle;
    const implied = number === null ? null : p.meaning.on;
    const value = p.meaning.on === null ? p.givens[index] : implied;
    return this.act("clue", { index, value, number });
  }

  // A click places the brush's clue, or removes the clue if that is already there.
  apply(index, removing) {
    const p = this.state.puzzle,
      [given, printed] = [p.givens[index], p.numbers[index]];
    if (this.brush === DRAW) {
      this.ink = removing || this.state.picture?.[index] ? 0 : 1;
      return this.act("paint", { index, value: this.ink });
    }
    if (removing) return this.act("clue", { index });
    if (this.brush === FROM_SOLUTION) {
      if (given !== null || printed !== null) return this.act("clue", { index });
      return this.act("reveal", { index, solution: this.showing ?? 0 });
    }
    if (this.brush === NUMBER) {
      const number = Number(this.number.value);
      return this.setNumber(index, number === printed ? null : number);
    }
    const there = given === this.brush.value && (printed === null || p.meaning?.on === null);
    return this.setValue(index, there ? null : this.brush.value);
  }

  key(index, event) {
    const p = this.state.puzzle;
    const value = valueOfTyping(p, event.key, index, this.typed);
    if (p.meaning && /^\d$/.test(event.key))
      this.setNumber(index, this.typed(index, +event.key, p.givens.length + p.meaning.plus));
    else if (value === null) this.act("clue", { index });
    else if (value !== undefined) this.setValue(index, value);
    else if (event.key === "z") this.act("undo");
    else return false;
    return true;
  }

  flip() {
    const next = (this.showing ?? -1) + 1;
    this.showing = next < this.state.report.solutions.length ? next : null;
    this.draw();
  }

  draw() {
    // While a change is on its way, the last report describes another puzzle.
    const { puzzle: p, picture } = this.state,
      report = this.waiting ? {} : this.state.report;
    const { solutions = [], undecided = [], conflict = [], suggestion } = report;
    const shown = this.showing === null ? undefined : (solutions[this.showing] ?? solutions[0]);
    const drawn = p.givens.map((given, i) => given ?? (picture?.[i] || null));
    this.board.draw({
      values: shown ?? drawn,
      marks: { ambiguous: undecided, wrong: conflict, suggested: suggestion?.places ?? [] },
    });
    this.verdict.dataset.verdict = report.verdict ?? "pending";
    const advice = suggestion ? [el("span", {}, suggestion.text)] : [];
    this.verdict.replaceChildren(el("b", {}, report.text ?? "Counting…"), ...advice);
    const next = shown ? solutions.indexOf(shown) + 1 : 0;
    this.flipper.textContent =
      shown && next >= solutions.length ? "Hide solution" : `Solution ${next + 1}`;
    this.flipper.disabled = !solutions.length;
    this.adviser.disabled = !suggestion;
  }
}
