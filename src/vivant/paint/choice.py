"""Which painter a user means. It loads none, so a wrong name is refused before any work."""

from vivant.errors import unknown

_PAINTERS = ("cpu", "gpu")


def painter_named(name: str) -> str:
    word = name.strip().lower()
    if word not in _PAINTERS:
        raise unknown("painter", word, _PAINTERS)
    return word
