"""Scenes that come with Vivant. Each uses the public API alone, and reads as an example."""

NAMES = ("aquarium", "lagoon", "white-room", "ride", "meteors")


def module_of(name: str) -> str | None:
    """The module here that holds a scene, however its name is cased or hyphenated."""
    module = name.strip().lower().replace("-", "_")
    return module if module.replace("_", "-") in NAMES else None
