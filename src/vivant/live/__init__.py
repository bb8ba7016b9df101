"""The one live session, behind the window, the studio, the notebook and the page.

`session.py`, `clock.py` and `inputs.py` also run in a page. `recording.py` adds takes as files, and
`local.py` reload and a watchdog.
"""
