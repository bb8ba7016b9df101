"""The browser's half of each sense: its script, and the sensor that the script feeds.

A page gets only those that its scene uses. `senses.d.ts` says what a script is given.
"""

from pathlib import Path

SCRIPTS = Path(__file__).parent
CAPTURE = SCRIPTS / "audio/capture.js"  # an audio worklet, which must have an address of its own
