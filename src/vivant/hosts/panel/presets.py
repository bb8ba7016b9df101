"""Named presets: a scene's seed and values as recipes, in a folder `NAME.presets`."""

from pathlib import Path

from vivant.errors import VivantError, is_users_file
from vivant.export.recipes.recipe import open_recipe, save_recipe
from vivant.live.local import LocalSession
from vivant.live.session import Session
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

# What a refusal names the presets' control. No parameter can have a space in its name.
CONTROL = "the presets"


def names(scene: Scene) -> list[str]:
    return sorted((each.stem for each in _folder(scene).glob("*.json")), key=str.casefold)


def save(session: Session, name: str) -> None:
    settings = Settings(seed=session.seed, params=session.values)
    save_recipe(session.scene, settings, _file(session.scene, name))


def apply(session: LocalSession, name: str) -> None:
    """A parameter that the preset does not name goes back to its default."""
    scene = session.scene
    settings = open_recipe(_file(scene, name), scene, session.say)
    values = scene(**settings.params).values
    session.set({key: value for key, value in values.items() if value != session.values[key]})
    if settings.seed is not None and settings.seed != session.seed:
        t = session.t
        session.restart(settings.seed)
        if session.paused:
            session.seek(t)


def _folder(scene: Scene) -> Path:
    """Beside the scene's file, or here for a scene of the gallery or of a notebook."""
    is_own = scene.file is not None and is_users_file(str(scene.file))
    return (scene.assets.folder if is_own else Path.cwd()) / f"{scene.name}.presets"


def _file(scene: Scene, name: str) -> Path:
    return _folder(scene) / f"{plain_name(name, 'preset')}.json"


def plain_name(name: object, what: str) -> str:
    """A typed name that is fit for a file in any system."""
    text = str(name).strip()
    if not text.strip(".") or not text.isprintable() or set(text) & set("/\\:"):
        raise VivantError(f"Give the {what} a name, with no folder in it.")
    return text
