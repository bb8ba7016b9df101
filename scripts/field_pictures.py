"""Writes the pictures of docs/fields.md, from that page's own code."""

import re
import tempfile
from pathlib import Path

import vivant as v
from scripts.reference import DOCS

# A picture, and the example that follows it.
_EXAMPLE = re.compile(r"^!\[[^\]]*\]\((\S+)\)\n\n```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
_SECONDS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for picture, code in _EXAMPLE.findall((DOCS / "fields.md").read_text(encoding="utf-8")):
            scene = Path(folder, Path(picture).stem + ".py")
            scene.write_text(code, encoding="utf-8")
            v.render(scene, DOCS / picture, at=_SECONDS, quality=75, progress=False)


if __name__ == "__main__":
    main()
