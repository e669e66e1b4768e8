"""Brute force for rule files, from their written meaning. It imports nothing from the package.

A grid here is a dict from ``(row, column)`` to a symbol. Besides a rule file's keys, a table may
hold Python: a ``function``, or a machine's ``start``, ``step`` and ``accept``.
"""

import re
from itertools import groupby, product

STEPS = {
    "sides": [(0, -1), (0, 1), (-1, 0), (1, 0)],
    "corners": [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    "around": [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)],
    "block": list(product((-1, 0, 1), repeat=2)),
}
NAMED_REGIONS = ("rows", "columns", "diagonals", "boxes", "board")

_OHNO_RULES = [
    {"name": "no_lone_blue", "count": "O", "over": "sides", "where": "O", "at_least": 1},
    {"name": "reds_apart", "forbid": ["##"], "turned": True},
    {"name": "blues_connected", "connected": "O"},
]
_SIGHT = {"on": "O", "sees": "O", "along": "sides"}
_BINARY_RULES = [
    {"name": "balance", "half": "1"},
    {"name": "no_three", "forbid": ["000"], "turned": True},
    {"name": "no_three", "forbid": ["111"], "turned": True},
    {"name": "distinct_lines", "distinct": True},
]
_SUDOKU_RULES = [{"name": kind, "different": kind} for kind in ("rows", "columns", "boxes")]
_CAVE_RULES = [
    {"name": "cave_connected", "connected": "O"},
    {"name": "walls_reach_border", "connected": "#", "through_border": True},
]
# The symbols, the rules, the clue, and the switches that start off.
PRESETS = {
    "ohno": ("#O", _OHNO_RULES, _SIGHT, {"counts_self", "reds_apart", "blues_connected"}),
    "kuromasu": ("#O", _OHNO_RULES, _SIGHT, {"no_lone_blue"}),
    "binary": ("01", _BINARY_RULES, None, set()),
    "sudoku": ("1234", _SUDOKU_RULES, None, set()),
    "nonogram": (".#", [], None, set()),
    "cave": ("#O", _CAVE_RULES, _SIGHT | {"plus": 1}, set()),
}


def steps_of(steps):
    return STEPS[steps] if isinstance(steps, str) else [tuple(step) for step in steps]


def images(pattern, turned):
    """Each image as a list of ``(row, column, symbol)``, counted from its first cell."""
    cells = [(r, c, s) for r, row in enumerate(pattern) for c, s in enumerate(row) if s != "."]
    found = [[(r - cells[0][0], c - cells[0][1], s) for r, c, s in cells]]
    if turned:
        for _ in range(3):
            found.append([(c, -r, s) for r, c, s in found[-1]])
        found += [[(r, -c, s) for r, c, s in image] for image in found]
    return found


def argument(symbol):
    """What a user's function receives."""
    return int(symbol) if symbol and symbol.isdigit() else symbol


class World:
    """A rule table on a board of one shape. A Sudoku is 4x4."""

    def __init__(self, table, shape):
        self.height, self.width = shape
        self.cells = list(product(range(self.height), range(self.width)))
        self.wrap = table.get("wrap", False)
        self.preset, *changes = re.split("(?=[+-])", table.get("extends", "none"))
        symbols, rules, clue, off = PRESETS.get(self.preset) or (table["values"], [], None, set())
        for change in changes:
            off = off | {change[1:]} if change[0] == "-" else off - {change[1:]}
        if clue is _SIGHT and "counts_self" not in off:
            clue = clue | {"plus": 1}
        off = off | {name for name, on in table.get("switches", {}).items() if not on}
        self.symbols = list(symbols)
        self.rules = [rule for rule in [*rules, *table.get("rule", [])] if rule["name"] not in off]
        self.clue = table.get("clue", clue)

    def move(self, cell, step):
        row, column = cell[0] + step[0], cell[1] + step[1]
        if self.wrap:
            return row % self.height, column % self.width
        return (row, column) if 0 <= row < self.height and 0 <= column < self.width else None

    def near(self, cell, steps):
        return {self.move(cell, step) for step in steps_of(steps)} - {None}

    def walk(self, start, step):
        cell = self.move(start, step)
        while cell not in (None, start):
            yield cell
            cell = self.move(cell, step)

    def regions(self, kind):
        if kind == "diagonals":
            side = range(self.height)
            return [[(i, i) for i in side], [(i, side[-1] - i) for i in side]]
        keys = {
            "rows": lambda cell: cell[0],
            "columns": lambda cell: cell[1],
            "boxes": lambda cell: (cell[0] // 2, cell[1] // 2),
            "board": lambda cell: 0,
        }
        return [[*cells] for _, cells in groupby(sorted(self.cells, key=keys[kind]), keys[kind])]

    def lines(self, grid, kind):
        return [tuple(grid[cell] for cell in region) for region in self.regions(kind)]

    def read(self, grid, cell, steps):
        return [grid.get(self.move(cell, step)) for step in steps_of(steps)]

    def is_legal(self, grid):
        return all(all(self.verdicts(rule, grid)) for rule in self.rules)

    def verdicts(self, rule, grid):
        """Whether the rule holds, in each place where it applies."""
        over = rule.get("over", rule.get("different"))
        if "forbid" in rule:
            for image, cell in product(images(rule["forbid"], rule.get("turned")), self.cells):
                yield any(grid.get(self.move(cell, (r, c))) != s for r, c, s in image)
        elif "count" in rule:
            if over in NAMED_REGIONS:
                regions = self.regions(over)
            else:
                centres = [c for c in self.cells if rule.get("where", grid[c]) == grid[c]]
                regions = (self.near(cell, over) for cell in centres)
            for region in regions:
                n = sum(grid[cell] == rule["count"] for cell in region)
                yield (
                    rule.get("at_least", n) <= n == rule.get("equals", n) <= rule.get("at_most", n)
                )
        elif "different" in rule and over in NAMED_REGIONS:
            yield from (len(set(line)) == len(line) for line in self.lines(grid, over))
        elif "different" in rule:
            for cell in self.cells:
                yield all(grid[other] != grid[cell] for other in self.near(cell, over) - {cell})
        elif "connected" in rule:
            yield self.is_one_piece(grid, rule["connected"], rule.get("through_border"))
        elif "function" in rule:
            for cell in self.cells:
                yield bool(rule["function"](*map(argument, self.read(grid, cell, over))))
        elif "step" in rule:
            if over in NAMED_REGIONS:
                words = self.lines(grid, over)
            else:
                words = [filter(None, self.read(grid, cell, over)) for cell in self.cells]
            yield from (accepts(rule, word) for word in words)
        elif "half" in rule:
            for line in self.lines(grid, "rows") + self.lines(grid, "columns"):
                yield abs(line.count("0") - line.count("1")) <= 1
        else:
            assert rule["distinct"]
            for lines in (self.lines(grid, "rows"), self.lines(grid, "columns")):
                yield len(set(lines)) == len(lines)

    def is_one_piece(self, grid, symbol, through_border):
        cells = {cell for cell in self.cells if grid[cell] == symbol}
        if through_border:
            last_row, last_column = self.height - 1, self.width - 1
            fresh = {(r, c) for r, c in cells if r in (0, last_row) or c in (0, last_column)}
        else:
            fresh = set(sorted(cells)[:1])
        while fresh:
            cells -= fresh
            fresh = {other for cell in fresh for other in self.near(cell, "sides")} & cells
        return not cells

    def number(self, grid, cell):
        """The number that this cell can show, or None."""
        clue = self.clue
        if clue is None or clue.get("on", grid[cell]) != grid[cell]:
            return None
        if "sees" in clue:
            passed = set()
            for step in steps_of(clue["along"]):
                for other in self.walk(cell, step):
                    if grid[other] != clue["sees"]:
                        break
                    passed.add(other)
            found = len(passed)
        elif "count" in clue:
            found = sum(grid[other] == clue["count"] for other in self.near(cell, clue["over"]))
        elif "function" in clue:
            found = clue["function"](*self.read(grid, cell, clue["over"]))
        else:
            found = 0
            for step in steps_of(clue["along"]):
                state = clue["start"]
                for other in self.walk(cell, step):
                    state, points = clue["step"](state, grid[other])
                    found += points
                    if state is None:
                        break
        if found is None or found + clue.get("plus", 0) < 0:
            return None
        return found + clue.get("plus", 0)

    def runs(self, grid, kind):
        return [
            tuple(len([*run]) for symbol, run in groupby(line) if symbol == "#")
            for line in self.lines(grid, kind)
        ]

    def values(self, grid):
        """As the package gives a grid: digits for a Sudoku, and otherwise positions."""
        first = 1 if self.preset == "sudoku" else 0
        rows = self.lines(grid, "rows")
        return tuple(tuple(first + self.symbols.index(symbol) for symbol in row) for row in rows)


def accepts(machine, word):
    state = machine["start"]
    for symbol in word:
        if (state := machine["step"](state, argument(symbol))) is None:
            return False
    return machine["accept"] is None or machine["accept"](state)
