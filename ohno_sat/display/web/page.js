// The exported page: a collection whose hints were computed in advance.

const plainHint = (text) => ({ text, moves: [], places: [] });

function storedHint({ puzzle: p, hints, verdict, solutions }, values) {
  if (verdict === "none") return plainHint("This puzzle has no solution.");
  const name = (value) => p.names[p.values.indexOf(value)];
  const forced = verdict === "unique" ? [...solutions[0].entries()] : hints.flatMap((h) => h.moves);
  const [wrong] = forced.find(([i, value]) => values[i] !== null && values[i] !== value) ?? [];
  if (wrong !== undefined) {
    const text = `No solution has ${name(values[wrong])} at ${cellName(p, wrong)}.`;
    return { text, moves: [[wrong, null]], places: [] };
  }
  // Every earlier step is on the board, so this one's reasons hold.
  const next = hints.find((hint) => hint.moves.some(([i]) => values[i] === null));
  if (next) return next;
  const [open, value] = forced.find(([i]) => values[i] === null) ?? [];
  if (open !== undefined) {
    const text = `In the solution, ${cellName(p, open)} is ${name(value)}.`;
    return { text, moves: [[open, value]], places: [] };
  }
  if (verdict === "unique") return plainHint("Every cell is right. Press Check.");
  const chooses = hints.at(-1)?.technique === "ambiguous";
  return plainHint(
    chooses ? "The clues force nothing more: any valid grid wins." : "No hint is stored.",
  );
}

function storedFaults({ solutions }, values) {
  const fits = (solution) => values.every((value, i) => value === null || value === solution[i]);
  return solutions.some(fits) ? [] : [{ cells: [], message: "no solution has these entries" }];
}

function startPage(main, { entries, shared }) {
  const players = new Map(),
    stage = el("div");
  const names = entries.map(({ caption, puzzle: p, band }) =>
    [`${caption}: ${p.rules} ${p.height}x${p.width}`, band].filter(Boolean).join(", "),
  );
  const chooser = select("Puzzle", names, () => show(chooser.selectedIndex));

  function another(current) {
    const { band, puzzle } = entries[current];
    const later = range(entries.length - 1).map((k) => (current + 1 + k) % entries.length);
    const open = later.filter((n) => entries[n].band === band && !players.get(n)?.won);
    const next = open.find((n) => entries[n].puzzle.rules === puzzle.rules) ?? open[0];
    if (next === undefined) return "This page has no other unsolved puzzle of the same band.";
    show(next);
  }

  function show(n) {
    const entry = entries[n];
    const host = {
      hint: (values) => storedHint(entry, values),
      faults: (values) => storedFaults(entry, values),
      briefing: () => entry,
      another: () => another(n),
    };
    if (!players.has(n)) players.set(n, new Player({ ...entry.puzzle, shared }, host));
    players.forEach((player, other) => (player.shown = other === n));
    chooser.selectedIndex = n;
    stage.replaceChildren(players.get(n).node);
  }

  main.append(bar(chooser), stage);
  show(0);
}

startPage(document.querySelector("main"), JSON.parse(document.getElementById("data").textContent));
