"""What the studio and the notebook's widget share: a live scene, its timeline and its controls.

`desk.py` is the half in Python, and `deck.js` the half in the page.
"""

from pathlib import Path


def stylesheet() -> str:
    return Path(__file__).with_name("panel.css").read_text(encoding="utf-8")
