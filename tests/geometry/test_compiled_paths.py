"""Paths and time give the same numbers on a light page."""

import numpy as np
from compiling import same_expressions
from sample_paths import RING, blobs, random_path

import vivant as v
from vivant.export.web.compiler import compile_program
from vivant.picture.operations.walk import walk


def parts(path):
    return path.verbs, path.points


def ripple(points):
    return points + np.sin(points[:, :1] / 9) * (0, 5)


def geometry(picture):
    return [
        node.path.points if hasattr(node, "path") else node.vertices[node.triangles[:9]]
        for node in walk(picture)
        if not hasattr(node, "children")
    ]


def test_paths_and_time_compile():
    scope = {"np": np, "v": v, "parts": parts, "ripple": ripple, "geometry": geometry}
    scope |= {"some": [random_path(n) for n in range(12)]}
    scope |= {"a": blobs(3), "b": blobs(8), "u": np.linspace(-0.2, 1.2, 15), "RING": RING}
    results = same_expressions(
        [
            "[path.length for path in some]",
            "a.point_at(u), a.point_at(0.3), a.angle_at(u), a.angle_at(0.3)",
            "[parts(path.trim(0.21, 0.83)) for path in some]",
            "parts(v.Path.circle().trim(0.9, 1.3)), parts(a.trim(1, 0))",
            "RING.contains((8, 0)), RING.contains(np.c_[10 * u, u])",
            "a.scatter(40, np.random.default_rng(1))",
            "parts(a.warp(ripple))",
            "geometry(v.group(v.shape(a).move(3, 4), v.circles([(1, 2)], 9)).warp(ripple))",
            "geometry(v.image(np.zeros((2, 2), np.uint8), size=(50, 50)).warp(ripple))",
            "parts(v.mix(a, b, 0.4)), parts(v.mix(RING, a, 0.4)), parts(v.mix(v.Path(), a, 0.4))",
            "parts(v.mix(v.Path.polyline([(0, 0), (9, 1), (12, 7)]), b, 0.4))",
            "parts(v.mix(v.Path.rect(0, 0, 9, 2), v.Path.rect(0, 0, 2, 9), 0.4))",
            "v.spring(u), v.spring(0.2, bounce=0), v.stagger(1, 3, 0.1)",
            "v.tween(u, {0: (1, 2), 0.5: (3, 1), 1: (0, 0)}, v.easing.back_out)",
            "v.tween(0.3, {0: 'red', 1: 'blue'})",
            "v.easing.bounce_in_out(u), v.easing.elastic_out(0.3), v.easing.circ_in(u)",
            "v.easing.steps(3)(u), v.easing.bezier(0.2, 0, 0, 1)(u)",
        ],
        scope,
        tolerance=1e-7,
        messages=True,
    )
    assert not [each for each in results if each[0] == "raises"]


def test_only_a_scene_that_mixes_carries_the_morph():
    def is_carried(function):
        return "contours_of" in compile_program({"run": function}, readable=True).code

    assert is_carried(lambda: v.tween(0, {0: RING}))
    aquarium = v.load("aquarium")
    assert not is_carried(lambda: v.Run(aquarium).picture(0))
