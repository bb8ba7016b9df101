"""Refusing an output that would destroy a file which the scene reads."""

from contextlib import suppress
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.encoders.lottie import is_lottie
from vivant.export.files.named import named_files
from vivant.export.formats import FORMATS, SEQUENCE
from vivant.export.recipes.recipe import has_recipe
from vivant.export.spec import RenderSpec
from vivant.reads import script_reads
from vivant.scene.scenes import Scene

# A notebook opens its outputs to look at them, which does not make them sources.
_rendered: set[Path] = set()


def check_output(output: Path, scene: Scene, spec: RenderSpec) -> None:
    """Call this before the work, and again before the output takes its name."""
    replaced = _replaced(output, spec)
    if not replaced:
        return
    images = [spec.values[name] for name, each in scene.parameters.items() if each.kind == "image"]
    read = {
        *list(scene.reads.files),
        *(set(script_reads.files) - _rendered),
        *(scene.assets.folder / str(name) for name in images if name),
    }
    sources, named = set(map(_identity, read)), set(map(_identity, named_files(scene)))
    for file in replaced:
        if _identity(file) in sources or (_identity(file) in named and not has_recipe(file)):
            raise VivantError(f"The scene reads {file.name}, so render it to another name.")
    if spec.format is FORMATS[".json"] and output.stat().st_size and not is_lottie(output):
        raise VivantError(
            f"{output.name} is not a Lottie, so Vivant does not replace it. Move it, or render to "
            "another name."
        )
    if spec.format is SEQUENCE and (
        other := next((f for f in replaced if not has_recipe(f)), None)
    ):
        raise VivantError(
            f"Vivant did not make {other}, so it does not replace it. Move it, or render the "
            "sequence to another name."
        )


def note_rendered(output: Path, spec: RenderSpec) -> None:
    _rendered.update(_replaced(output, spec))


def _replaced(output: Path, spec: RenderSpec) -> list[Path]:
    if spec.format is not SEQUENCE:
        return [output] if output.exists() else []
    from vivant.export.encoders.sequence import replaced_frames

    return replaced_frames(output, spec.timing.count)


def _identity(file: Path) -> tuple[int, int] | Path:
    """The same for every name of a file, through links and whatever their letter case."""
    with suppress(OSError, ValueError):
        status = file.stat()
        return status.st_dev, status.st_ino
    return file
