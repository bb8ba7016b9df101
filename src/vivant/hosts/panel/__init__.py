"""What the studio and the notebook's widget share: a live scene, its timeline and its controls.

`controller.py` is the half in Python, and `page/player.js` the half in the page.
"""

from pathlib import Path


def stylesheet() -> str:
    return Path(__file__).parent.joinpath("page/panel.css").read_text(encoding="utf-8")
