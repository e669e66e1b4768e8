"""The front end's files. The scripts share one scope, so joining them is the whole build."""

from importlib.resources import files

PLAYER = ("dom.js", "rules.js", "board.js", "game.js", "player.js")


def asset(*names: str) -> str:
    return "\n".join(
        files("ohno_sat.display.web").joinpath(name).read_text("utf-8") for name in names
    )
