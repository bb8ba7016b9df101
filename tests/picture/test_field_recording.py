"""Recording a field: what it takes, what it refuses, and what it is as a value."""

import math
import pickle

import field_expressions as expressions
import numpy as np
import pytest
from compiling import same

import vivant as v
from vivant import limits
from vivant.errors import explain
from vivant.picture.fields.evaluation import evaluate
from vivant.picture.fields.functions import UFUNCS

X, Y = np.meshgrid(np.linspace(-2.9531, 3.0577, 25), np.linspace(-1.8713, 2.3391, 9))
EASES = [name for name in vars(v.easing) if name.endswith(("_in", "_out"))]


def agrees(fn, x=X, y=Y, tolerance=2e-5):
    with np.errstate(all="ignore"):
        wanted = np.atleast_3d(fn(x, y)).astype(float)
    got = evaluate(v.field(fn), x, y)[..., : wanted.shape[2]]
    np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", UFUNCS)
def test_each_ufunc_has_numpys_values(name):
    ufunc = getattr(np, name)
    is_whole = not any(kinds.startswith("d") for kinds in ufunc.types)
    if is_whole:
        forms = [lambda x, y: ((x * 9).astype(int), abs(y).astype(int))]
    else:
        forms = [lambda x, y: (x, y), lambda x, y: (x + 0.02, -1.5), lambda x, y: (2, y - 0.03)]
    for form in forms[: 1 + 2 * (ufunc.nin == 2)]:

        def fn(x, y, form=form):
            result = ufunc(*form(x, y)[: ufunc.nin])
            return result[0] + result[1] if ufunc.nout == 2 else result

        agrees(fn)


def test_whole_numbers_divide_and_round_exactly():
    x, y = np.meshgrid(np.arange(-500.0, 500), [3.0, 7, 41, 47, -55])
    for fn in (
        lambda x, y: x // y + x % y / 64,
        lambda x, y: np.floor(x / 41) + (x + 5) % 47 + x // -7,
        lambda x, y: np.round(x / 2),
    ):
        agrees(fn, x, y, tolerance=0)


@pytest.mark.parametrize("name", EASES)
def test_each_ease_keeps_its_values(name):
    agrees(lambda x, y: getattr(v.easing, name)(x, -2, y + 4.5), tolerance=1e-4)


def ray(x, y):
    return np.stack([x, y, 0.5 - x], axis=-1)


VECTORS = [
    lambda x, y: ray(x, y) / np.linalg.norm(ray(x, y), axis=-1, keepdims=True),
    lambda x, y: np.sum(ray(x, y), axis=-1) + np.prod(ray(x, y), axis=-1) * ray(y, x).mean(-1),
    lambda x, y: ray(x, y).max(axis=-1) - np.min(ray(x, y), -1) + ray(x, y).sum(-1),
    lambda x, y: np.any(ray(x, y) > 1, axis=-1) * 0.5 + np.all(ray(x, y) > 0, axis=-1),
    lambda x, y: np.cross(ray(x, y), ray(y, x)) + np.cross([1, 2, 3], ray(x, y)),
    lambda x, y: ray(x, y) @ np.arange(9).reshape(3, 3) * np.dot(ray(x, y), [1, 0, 2])[..., None],
]


@pytest.mark.parametrize(
    "fn",
    [
        lambda x, y: v.easing.steps(3)(x / 3.1) + v.easing.bezier(0.3, 0.1, 0.4, 1)(y / 2),
        lambda x, y: v.spring(x / 3) + v.ramp(y, 0.5, 0.5),
        lambda x, y: v.tween(x, {-1: "red", 0: "#00f8", 2: "gold"}),
        lambda x, y: v.noise(x, seed=-3) + v.noise(x, y, seed=2**40, octaves=4),
        lambda x, y: v.hsl(200, 0.5, y / 9 + 0.5, x / 9 + 0.5),
        lambda x, y: v.mix(v.hsl(x * 50), v.hsl(y * 90), abs(x) / 4),
        lambda x, y: v.mix(v.hsl(x * 50), "white", y),
        lambda x, y: v.colormap(x / 3, [v.hsl(9 * n) for n in range(30)]),
        lambda x, y: v.colormap(x, ["red", "red", "blue", "blue"], [0, 0.5, 0.5, 1]),
        lambda x, y: np.where((x > y)[..., None], v.color("red"), v.hsl(x * 9)) * 0.5,
        lambda x, y: v.hsl(x * 50)[..., :3] @ [0.3, 0.6, 0.1],
        lambda x, y: np.dstack([x, np.zeros_like(x), np.full_like(y, 0.25)]),
        lambda x, y: v.sample(np.arange(24, dtype=np.uint8).reshape(2, 4, 3), x, y),
        lambda x, y: v.sample([3, 1, 4], x),
        lambda x, y: x.copy().round(1) * np.expand_dims(y, -1)[..., 0],
        *VECTORS,
    ],
)
def test_helpers_keep_their_values(fn):
    agrees(fn)


def test_sample_and_colormap_follow_their_formulas():
    grid = [[0, 10], [20, 50]]
    assert v.sample(grid, 0, 0) == 0 and v.sample(grid, 7, 1) == 50
    assert v.sample(grid, 0.5, 0.5) == 20 and v.sample(grid, 0.375, 0.25) == 2.5
    assert v.sample(np.ones((2, 2, 3)), np.zeros((5, 4)), 0.5).shape == (5, 4, 3)
    assert np.isnan(v.sample(grid, np.array([np.nan]), 0)).all()
    assert v.colormap(0.25, ["black", "red", "white"]) == v.Color(0.5, 0, 0)
    colors = v.colormap([-1, 0.75, 2], ["black", "red", "white"])
    assert colors.tolist() == [[0, 0, 0, 1], [1, 0.5, 0.5, 1], [1, 1, 1, 1]]


def test_shared_parts_are_computed_once_and_unused_ones_never():
    def doubling(x, y):
        np.exp(y)
        for _ in range(200):
            x = np.sin(x * y) + np.sin(x * y)
        return x

    names = [step[0] for step in v.field(doubling).program.steps]
    assert names.count("sin") == 200 and "exp2" not in names


def test_fields_compare_by_content_pickle_and_copy_their_arrays():
    grid = np.zeros((3, 3))

    def made(t):
        field = v.field(lambda x, y: (v.sample(grid, x, y), t, np.nan), size=(4, 4))
        return field.shade(lambda x, y, under: under(x + t, y))

    first = made(0.5)
    copy = pickle.loads(pickle.dumps(first))
    assert first == made(0.5) == copy and hash(first) == hash(copy) and first != made(0.6)
    grid[1, 1] = 1
    assert first != made(0.5) and first == copy


def branching(x, y):
    if x > 3:
        return "red"
    return "blue"


def looping(x, y):
    while True:
        x = x * y


def assigning(x, y):
    x[y > 0] = 1


@pytest.mark.parametrize(
    ("fn", "advice"),
    [
        (branching, "np.where"),
        (assigning, "np.where"),
        (lambda x, y: max(x, y), "np.maximum"),
        (lambda x, y: 0 < x < 1, "& and |"),
        (lambda x, y: math.sin(x), "np.sin"),
        (lambda x, y: int(x), "np.floor"),
        (lambda x, y: round(x), "np.round"),
        (lambda x, y: np.cumsum(x), "np.cumsum"),
        (lambda x, y: x.max(), "`.max`"),
        (lambda x, y: np.max(x), "each point alone"),
        (lambda x, y: ray(x, y).sum(), "axis=-1"),
        (lambda x, y: np.min([x, y], axis=0), "np.minimum(a, b)"),
        (lambda x, y: np.random.default_rng(0).random(x.shape), "v.noise"),
        (lambda x, y: v.hsl(x, 100, 50), "0..1"),
        (lambda x, y: v.sample(v.circle((0, 0), 1), x, y), "shade"),
        (lambda x, y: v.field(lambda x, y, t: x), "fn(x, y)"),
        (lambda x, y: v.circle((0, 0), 1).shade(lambda x, y: x), "fn(x, y, under)"),
        (lambda x, y: np.gcd(x, y), "np.gcd"),
        (lambda x, y: np.add.reduce(x), "`reduce`"),
        (lambda x, y: np.array([x, y, 0]), "(r, g, b)"),
        (lambda x, y: X[y.astype(int)], "v.sample"),
        (lambda x, y: [1, 2][x // 9], "v.sample"),
        (lambda x, y: X * x, "v.sample"),
        (lambda x, y: x + 1j * y, "complex"),
        (lambda x, y: v.hsl(x) + np.ones(3), "c[..., :3]"),
        (lambda x, y: v.field(lambda a, b: a + x), "of another"),
        (looping, f"{limits.FIELD_STEPS.most:,}"),
    ],
)
def test_a_mistake_names_its_line_and_what_to_write(fn, advice):
    with pytest.raises((v.VivantError, TypeError, AttributeError)) as caught:
        v.field(fn)
    problem = explain(caught.value)
    assert advice in problem.message and problem.file == __file__
    assert problem.line - fn.__code__.co_firstlineno in range(3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: v.field("red"), "a function of x and y"),
        (lambda: v.field(lambda x, y: None), "must return a colour"),
        (lambda: v.field(lambda x, y: (x, y)), "three or four channels"),
        (lambda: v.field(lambda x, y: (255, 0, x)), "Divide by 255"),
        (lambda: v.field(lambda x, y: x, size=(-1, 1)), "negative"),
        (lambda: v.rect(0, 0, 1, 1, fill=lambda x, y: x), "v.field"),
        (lambda: v.sample([], 0, 0), "shape"),
        (lambda: v.colormap(0.5, "viridis"), "two colours"),
        (lambda: v.field(lambda x, y: sum(x * n for n in range(5000))), "numbers in a field"),
        (lambda: v.field(lambda x, y: sum(v.sample([n], x) for n in range(9))), "arrays"),
        (
            lambda: v.field(lambda x, y: sum(v.noise(x, y, 0, octaves=16) for _ in range(9))),
            "operations in a field",
        ),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(v.VivantError, match=message):
        make()


def test_a_shade_knows_how_far_it_looks_and_where_it_is_clear():
    dot = v.circle((0, 0), 5)
    wobble = dot.shade(lambda x, y, under: under(x + 3 * np.sin(y), y - 4).fade(0.5))
    assert wobble.shift == 5 and wobble.margin and wobble.bounds == dot.bounds
    assert dot.shade(lambda x, y, under: under(x // 8 * 8, y)).shift <= 24
    assert dot.shade(lambda x, y, under: under(-x, y)).shift == math.inf
    assert dot.shade(lambda x, y, under: (1, 0, 0, v.ease(under(x, y).a, 0.4, 0.6) ** 1.5)).margin
    assert not dot.shade(lambda x, y, under: (1, 0, 0, 1 - under(x, y).a)).margin


def test_a_figure_filled_with_a_field_is_still_a_figure():
    field = v.field(lambda x, y: (x / 99, 0, 1))
    plain, word = (v.text("ab", (5, 40), 50, ink) for ink in ("blue", field))
    assert word.bounds == plain.bounds == word.move(0, 0).bounds and word.path == plain.path
    whole, parts = (v.rasterize(each, (70, 50)).astype(int) for each in (word, word.letters))
    assert abs(whole - parts)[..., 3].mean() < 0.2 and whole[..., 3].max() == 255
    assert v.rasterize(word.along(v.Path.polyline([(5, 40), (99, 40)])), (70, 50)).any()


def test_a_page_records_the_same_fields():
    functions = [expressions.function_of(seed) for seed in expressions.SEEDS] + VECTORS

    def recorded():
        fields = [v.field(fn, size=(9, 9)) for fn in functions]
        fields.append(fields[0].shade(lambda x, y, under: under(x + np.sin(y * 1e5), y).fade(0.5)))
        return [(it.program.steps, it.inputs, it.arrays, it.margin, it.shift) for it in fields]

    same(recorded)
