// The rules of the built-in families. Values are in reading order, with null for an empty cell.
// On a full board the faults are those of the Python checker; on a partial one, only sure faults.

const RED = 0,
  BLUE = 1,
  FILLED = 1;

const cellName = (p, i) => `r${Math.floor(i / p.width) + 1}c${(i % p.width) + 1}`;

function cellNames(p, cells) {
  const names = cells
    .slice(0, 6)
    .map((i) => cellName(p, i))
    .join(", ");
  return cells.length > 6 ? `${names} and ${cells.length - 6} more` : names;
}

function linesOf(p) {
  const row = (r) => range(p.width).map((c) => r * p.width + c);
  const column = (c) => range(p.height).map((r) => r * p.width + c);
  return [
    ...range(p.height).map((r) => ({ axis: "row", name: `row ${r + 1}`, cells: row(r) })),
    ...range(p.width).map((c) => ({ axis: "column", name: `column ${c + 1}`, cells: column(c) })),
  ];
}

function unitsOf(p) {
  const [high, wide] = p.box;
  const boxes = range(p.width).map((n) => ({ axis: "box", name: `box ${n + 1}`, cells: [] }));
  for (const i of range(p.givens.length)) {
    const r = Math.floor(i / p.width),
      c = i % p.width;
    boxes[Math.floor(r / high) * high + Math.floor(c / wide)].cells.push(i);
  }
  return [...linesOf(p), ...boxes];
}

function neighbours(p, i) {
  const c = i % p.width;
  const around = [c > 0 ? i - 1 : -1, c < p.width - 1 ? i + 1 : -1, i - p.width, i + p.width];
  return around.filter((j) => j >= 0 && j < p.givens.length);
}

// The maximal stretches of a line whose cells all pass.
function runsOf(cells, passes) {
  const runs = [[]];
  for (const i of cells) passes(i) ? runs.at(-1).push(i) : runs.push([]);
  return runs.filter((run) => run.length);
}

// For each cell that passes, the number it would show if exactly those cells were blue.
function sightOf(p, passes) {
  const seen = p.givens.map(() => (p.switches.counts_self ? 1 : 0));
  for (const line of linesOf(p))
    for (const run of runsOf(line.cells, passes)) for (const i of run) seen[i] += run.length - 1;
  return seen;
}

function blueRegions(p, values) {
  const visited = new Set(),
    regions = [];
  values.forEach((value, start) => {
    if (value !== BLUE || visited.has(start)) return;
    const region = [start];
    visited.add(start);
    for (const i of region)
      for (const j of neighbours(p, i))
        if (values[j] !== RED && !visited.has(j)) (visited.add(j), region.push(j));
    regions.push(region.filter((i) => values[i] === BLUE));
  });
  return regions.sort((a, b) => b.length - a.length);
}

const CHECKERS = {
  ohno(p, values, fault) {
    const least = sightOf(p, (i) => values[i] === BLUE),
      most = sightOf(p, (i) => values[i] !== RED);
    values.forEach((value, i) => {
      const wanted = p.numbers[i],
        name = cellName(p, i);
      const reds = neighbours(p, i).filter((j) => values[j] === RED);
      if (value === BLUE && wanted !== null && (least[i] > wanted || most[i] < wanted)) {
        const short = least[i] < wanted && least[i] < most[i];
        const sight = short ? `can see only ${most[i]}` : `sees ${least[i]}`;
        fault("number", [i], `the ${wanted} at ${name} ${sight}`);
      }
      if (p.switches.no_lone_blue && value === BLUE && reds.length === neighbours(p, i).length)
        fault("no_lone_blue", [i], `the blue at ${name} has no blue neighbour`);
      if (p.switches.reds_apart && value === RED)
        for (const j of reds.filter((j) => j > i))
          fault("reds_apart", [i, j], `the reds at ${name} and ${cellName(p, j)} touch`);
    });
    if (p.switches.blues_connected)
      for (const cells of blueRegions(p, values).slice(1))
        fault("blues_connected", cells, `cut off from the other blues: ${cellNames(p, cells)}`);
  },

  binary(p, values, fault) {
    const firstLike = new Map();
    for (const line of linesOf(p)) {
      const held = line.cells.map((i) => values[i]);
      for (const digit of [0, 1]) {
        if (2 * held.filter((value) => value === digit).length > held.length)
          fault("balance", line.cells, `${line.name} has too many ${digit}s`);
        for (const run of runsOf(line.cells, (i) => values[i] === digit))
          for (let start = 0; start + 3 <= run.length; start++) {
            const three = run.slice(start, start + 3);
            fault("no_three", three, `${cellNames(p, three)} are all ${digit}`);
          }
      }
      if (!p.switches.distinct_lines || held.includes(null)) continue;
      const key = line.axis + held,
        twin = firstLike.get(key);
      if (!twin) firstLike.set(key, line);
      else {
        const both = [...twin.cells, ...line.cells];
        fault("distinct_lines", both, `${twin.name} and ${line.name} are alike`);
      }
    }
  },

  nonogram(p, values, fault) {
    linesOf(p).forEach((line, n) => {
      const runs = p.lines[n];
      if (
        runs &&
        !runsFit(
          runs,
          line.cells.map((i) => values[i]),
        )
      )
        fault("runs", line.cells, `${line.name} cannot have runs ${runs.join(" ") || 0}`);
    });
  },

  sudoku(p, values, fault) {
    for (const unit of unitsOf(p))
      for (const digit of p.values) {
        const cells = unit.cells.filter((i) => values[i] === digit);
        if (cells.length > 1)
          fault(unit.axis, cells, `${unit.name} has ${digit} at ${cellNames(p, cells)}`);
      }
  },
};

// Walk the pattern "gap, run, gap, ..., gap", in which a gap may repeat.
function runsFit(runs, held) {
  const pattern = [0, ...runs.flatMap((length) => [...Array(length).fill(FILLED), 0])];
  let places = new Set([0]);
  for (const value of [...held, 0]) {
    const next = [...places].flatMap((at) => (pattern[at] === 0 ? [at, at + 1] : [at + 1]));
    places = new Set(
      next.filter((at) => at < pattern.length && (value ?? pattern[at]) === pattern[at]),
    );
  }
  return places.has(pattern.length - 1);
}

function faultsOf(p, values) {
  const faults = [];
  CHECKERS[p.checker](p, values, (rule, cells, message) => faults.push({ rule, cells, message }));
  return faults;
}

function candidatesOf(p, values) {
  const left = values.map(() => new Set(p.values));
  for (const { cells } of unitsOf(p))
    for (const i of cells) for (const j of cells) left[i].delete(values[j]);
  return left.map((digits) => [...digits]);
}
