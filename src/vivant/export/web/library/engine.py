"""The few parts of Vivant that work differently on a page."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from vivant import advice, errors
from vivant.export.web.library import js
from vivant.geometry.arrays import quick_copy
from vivant.geometry.noise import by_size, noise_of_arrays
from vivant.geometry.paths.morph import morph
from vivant.kit import fish
from vivant.kit.species import Species
from vivant.paint.canvas.fields import floats
from vivant.paint.canvas.packed import as_doubles
from vivant.picture.assets import Assets
from vivant.picture.constructors import shapes
from vivant.picture.fields.functions import ARRAY_FUNCTIONS, UFUNCS
from vivant.picture.fields.values import as_singles
from vivant.picture.operations.mixing import mix, tween
from vivant.scene.checkpoints import Checkpoints
from vivant.scene.inset import scene_of_class
from vivant.scene.keepers import usual_keepers
from vivant.scene.scenes import Scene, as_scene
from vivant.scene.settings import Settings
from vivant.scene.simulation import Simulation
from vivant.scene.stage import Stage


def _explain(error: BaseException) -> errors.Problem:
    kind, message, file, line = js.explained(error)
    is_worded = isinstance(error, errors.VivantError)
    return errors.Problem(message if is_worded else f"{kind}: {message}", file, line)


def _no_hint(name: object, known: Iterable[str] = ()) -> str:
    """A spelling is put right before a scene is published."""
    return ""


def _always_active(assets: Assets) -> AbstractContextManager[None]:
    return nullcontext()


def _keep_nothing(checkpoints: Checkpoints[Any], *_: object) -> None:
    """A page goes back in time by starting again."""


def _unchanged(value: object) -> object:
    return value


def _made_while_loading(cls: type, **options: object) -> Any:
    return js.gap("a scene that is defined while another one runs")


def _no_morph(*_: object) -> Any:
    return js.gap("a morph that the scene's code does not ask for with v.mix or v.tween")


def _no_new_body(body: object) -> Any:
    return js.gap("a fish's body that the scene's code does not ask for with Species")


def _only_a_path(path: Any) -> Any:
    return js.gap("path data that the kit is given as text") if isinstance(path, str) else path


# The kit gives `shape` only paths. The gallery's code is ours, but its strings count.
js.ON_REQUEST[shapes.as_path] = _only_a_path, (shapes.shape, re.compile(r"^M[-.\d]"))
js.FALSE_ON_A_PAGE.add("tweened")
js.BY_NAME += [ARRAY_FUNCTIONS, UFUNCS]
# The kit mixes numbers and colours everywhere, and never paths.
js.ON_REQUEST[morph] = _no_morph, (mix, tween)
# A species that is made while the scene loads is frozen with its parts.
js.ON_REQUEST[fish.parts_of] = _no_new_body, (Species, replace, fish.poses, "poses")


def _scene_of_class(simulation: type[Simulation[Any]], hosts_assets: Assets) -> Scene:
    parameters = simulation.parameters
    values = {name: each.default for name, each in parameters.items()}
    return Scene(
        simulation.__name__, simulation.stage, parameters, values, simulation, hosts_assets
    )


def _no_copy(value: Any, dtype: Any, bounds: Any = None, as_pairs: bool = False) -> None:
    return None


def _no_keepers() -> Any:
    return js.gap("kept paint in an inset whose frame is not the view's own")


SUBSTITUTES = [
    (scene_of_class, _scene_of_class),
    (usual_keepers, _no_keepers),
    (vars(Stage)["of"].__func__, _made_while_loading),
    (vars(Settings)["of"].__func__, _made_while_loading),
    (floats, _unchanged),
    (as_singles, js.singlesOf),
    (as_doubles, js.packDoubles),
    (by_size, noise_of_arrays),
    (quick_copy, _no_copy),
    (as_scene, _unchanged),
    (errors.explain, _explain),
    (advice.for_keyword, _no_hint),
    (errors.did_you_mean, _no_hint),
    (Assets.active, _always_active),
    (Checkpoints.offer, _keep_nothing),
    (Checkpoints.latest, _keep_nothing),
]
