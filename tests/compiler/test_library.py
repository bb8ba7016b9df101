"""The standard library on a page, against the real one."""

import calendar
import copy
import decimal
import hashlib
import importlib
import io
import logging
import queue
import random
import statistics
import sys
import time
import warnings
from collections import deque, namedtuple
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import lru_cache, partialmethod, singledispatch, singledispatchmethod

import pytest
from compiling import same, same_expressions

MODULES = """array bisect cmath collections colorsys copy functools graphlib heapq itertools json
    math operator os queue random re statistics string struct zlib hashlib textwrap unicodedata"""
SCOPE = {name: importlib.import_module(name) for name in MODULES.split()}
REALS = [
    "0",
    "1",
    "-1",
    "0.5",
    "-0.3",
    "2.5",
    "-7.0",
    "20",
    "1e-9",
    "800.5",
    "math.inf",
    "math.nan",
]


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def test_math():
    unary = """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2
        log10 log1p sqrt cbrt floor ceil trunc fabs radians degrees isfinite isnan isinf modf frexp
        erf erfc"""
    binary = ["atan2", "hypot", "pow", "fmod", "copysign", "remainder", "isclose", "log"]
    same_expressions(
        [f"math.{name}({x})" for name in unary.split() for x in REALS]
        + [f"math.{name}({x})" for name in ("gamma", "lgamma") for x in REALS[:-2]]
        + [f"math.{name}({x}, {y})" for name in binary for x in REALS for y in REALS[:7]],
        SCOPE,
        tolerance=1e-13,
    )


def test_math_that_is_exact():
    text = """
        math.factorial(25), math.comb(50, 20), math.comb(2, 5), math.perm(9, 3), math.perm(4)
        math.gcd(12, -18), math.gcd(), math.lcm(4, 6, 10), math.isqrt(10**40 - 1), math.isqrt(0)
        math.fsum([0.1] * 10), math.fsum([1e100, 1.0, -1e100]), math.fsum([]), math.prod([2, 1.5])
        math.dist((0, 0), (3, 4)), math.hypot(1, 2, 2), math.ldexp(0.75, 4), math.floor(1e20)
        math.sqrt("4")
        math.factorial(-1)
        pow(7, 222, 1000), pow(2, -1), bin(-5), hex(255), oct(8), chr(128512), ord("😀")
    """
    same_expressions(lines(text), SCOPE)


def test_cmath():
    names = (
        "exp log log10 sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh phase polar"
    )
    values = ["0.5", "-4", "1+2j", "-0.3-0.7j", "-2+0.1j", "0.25j"]
    calls = [f"cmath.{name}({z})" for name in names.split() for z in values]
    same_expressions([*calls, "cmath.rect(2, 1)", "cmath.log(8j, 2)"], SCOPE, tolerance=1e-13)


def test_colorsys():
    rng = random.Random(0)
    names = ["hsv_to_rgb", "rgb_to_hsv", "hls_to_rgb", "rgb_to_hls", "rgb_to_yiq", "yiq_to_rgb"]
    triples = [
        (0, 0, 1),
        (1, 1, 1),
        *((rng.random(), rng.random(), rng.random()) for _ in range(9)),
    ]
    same_expressions([f"colorsys.{name}{each}" for name in names for each in triples], SCOPE)


def _draws(rng):
    deck = list(range(20))
    rng.shuffle(deck)
    return [
        (rng.random(), rng.uniform(-1, 5), rng.randint(1, 6), rng.randrange(0, 10**30, 7), deck),
        (rng.choice("abc"), rng.sample(range(500), 4), rng.sample(deck, k=9), rng.getrandbits(70)),
        (rng.choices("abc", k=3), rng.choices("abc", weights=[5, 1, 0.5], k=5), rng.triangular()),
        (rng.gauss(0, 1), rng.gauss(2, 3), rng.normalvariate(0, 1), rng.expovariate(2)),
        (rng.betavariate(2, 3), rng.vonmisesvariate(0, 4), rng.paretovariate(3), rng.randbytes(3)),
    ]


@pytest.mark.parametrize("seed", [0, -42, 2**70 + 1, 0.5, "maze"])
def test_random_gives_the_native_values(seed):
    same(lambda: _draws(random.Random(seed)), tolerance=1e-14)


def test_random_carries_on_from_where_it_was_frozen():
    def reseeded():
        before = random.random(), random.randint(0, 99)
        random.seed(3)
        return before, random.random(), random.choice([1, 2, 3])

    used = random.Random(5)
    used.gauss(0, 1)
    same(_draws, used, tolerance=1e-14)
    same(reseeded)


def test_itertools():
    text = """
        accumulate([1, 2, 3])
        accumulate([1, 2, 3], operator.mul, initial=2)
        chain("ab", [1])
        combinations("abcd", 2)
        combinations("ab", 3)
        combinations_with_replacement("abc", 2)
        compress("abc", [1, 0, 1])
        islice(itertools.count(0.5, 2), 1, 8, 3)
        islice(itertools.cycle("ab"), 5)
        islice("abc", 1, None)
        islice("abc", -1)
        dropwhile(bool, [1, 0, 2])
        takewhile(bool, [1, 0, 2])
        filterfalse(None, [1, 0, ""])
        pairwise(range(4))
        permutations(range(3))
        permutations("abc", 2)
        product("ab", range(2), repeat=2)
        product()
        repeat(1.0, 3)
        starmap(pow, [(2, 3), (3, 2)])
        zip_longest("abc", [1], fillvalue=0)
    """
    calls = [f"list(itertools.{each})" for each in lines(text)]
    calls += ["list(itertools.batched('abcde', 2))"] * (sys.version_info >= (3, 12))
    calls += [
        "[(k, list(g)) for k, g in itertools.groupby('aAbccC', key=str.lower)]",
        "[(k, list(g)) for k, g in list(itertools.groupby('aabcc'))]",
        "[list(each) for each in itertools.tee(iter('abc'), 3)]",
    ]
    same_expressions(calls, SCOPE)


def test_collections():
    text = """
        collections.Counter("abracadabra").most_common(2)
        repr(collections.Counter(a=2, b=1) + collections.Counter("bc") - collections.Counter("c"))
        collections.Counter([(1, 2), (1, 2)])[1, 2], collections.Counter()[5]
        sorted(collections.Counter("aab").elements()), collections.Counter({"a": 3}).total()
        [(d["a"].append(1), d.get("b"), dict(d)) for d in [collections.defaultdict(list)]]
        [(d.move_to_end("a"), d.popitem(last=False), [*d]) for d in frozen[3:]]
        frozen[0]["new"], frozen[1].most_common(1), frozen[2].append(9), list(frozen[2])
    """
    c = SCOPE["collections"]
    frozen = c.defaultdict(int, a=1), c.Counter("abb"), c.deque([1, 2], 2), c.OrderedDict(a=1, y=2)
    same_expressions(lines(text), SCOPE | {"frozen": frozen})


@pytest.mark.parametrize("maxlen", [None, 6])
def test_a_deque_through_many_changes(maxlen):
    def run():
        rng, queue, seen = random.Random(1), deque(maxlen=maxlen), []
        for n in range(400):
            rng.choice([queue.append, queue.appendleft, queue.append, queue.rotate])(n)
            if queue and rng.random() < 0.6:
                seen.append((queue[0], queue[-1], rng.choice([queue.pop, queue.popleft])()))
        return seen, repr(queue), list(reversed(queue)), 399 in queue

    same(run)


def test_heaps_and_searches():
    def run(numbers):
        import bisect
        import heapq

        heap, ordered = numbers[:20], []
        heapq.heapify(heap)
        for n in numbers:
            heapq.heappush(heap, n)
            bisect.insort(ordered, heapq.heappushpop(heap, n + 3))
        places = [(bisect.bisect(ordered, n), bisect.bisect_left(ordered, n)) for n in numbers]
        return heapq.heappop(heap), heap, ordered, places, heapq.nlargest(3, numbers)

    same(run, random.Random(0).choices(range(30), k=60))


def test_regular_expressions():
    patterns = [
        r"\w+",
        r"(a)|(b)",
        r"\b[a-c\-]\b",
        r"(?P<n>\d+)\.(\d*)",
        r"^\s*",
        r".$",
        r"x*",
        "#.",
        r"[]\d]",
        r"[a\W]",
        r"[^\d\W]+",
    ]
    texts = ["a-b c#d", "é😀 12.5 and 3.\n", ""]
    forms = """
        re.findall({!r}, {!r})
        re.sub({!r}, r"<\\g<0>>", {!r})
        re.split({!r}, {!r}, maxsplit=2)
        [(m.span(), m.groups(), m.groupdict()) for m in re.finditer({!r}, {!r}, re.I | re.M)]
        bool(re.fullmatch({0!r}, {1!r})), bool(re.match({0!r}, {1!r}))
    """
    same_expressions((f.format(p, t) for f in lines(forms) for p in patterns for t in texts), SCOPE)


def test_fractions():
    values = ["F(3, -4)", "F(7)", "F('2.5')", "F(0.1)", "F(0)"]
    operators = ["+", "-", "*", "/", "//", "%", "<", ">=", "=="]
    pairs = [(a, b) for a in values for b in [*values[:2], "2", "0.5"]]
    forms = (
        "round({})",
        "round({}, 1)",
        "int({})",
        "math.ceil({})",
        "hash({})",
        "str({})",
        "{} ** -2",
    )
    same_expressions(
        [f"{x} {o} {y}" for a, b in pairs for x, y in ((a, b), (b, a)) for o in operators]
        + [form.format(a) for form in forms for a in values]
        + ["F(math.pi).limit_denominator(1000)", "2 ** F(-2)", "third * 3", "{0.5: 1}[F(1, 2)]"],
        SCOPE | {"F": Fraction, "third": Fraction(1, 3)},
    )


def test_dates():
    text = """
        [str(date.fromordinal(n)) for n in range(1, 3_000_000, 36_523)]
        [f"{start + timedelta(weeks=5 * n):%a %A %d %b %B %m %y %Y %j %%}" for n in range(12)]
        str(date(2030, 1, 1) - date(1999, 2, 28)), start - timedelta(hours=30), start.replace(day=1)
        str(timedelta(hours=-1.5)), str(3 * timedelta(1, 0.25) / 2), timedelta(1) / timedelta(5)
        sorted([start, date(1, 1, 1)], reverse=True), start.isoweekday(), start >= start
        date(2023, 2, 29)
        [calendar.monthcalendar(year, n) for year in (1900, 2000, 2021) for n in range(1, 13)]
        [str(late + timedelta(minutes=701.01 * n)) for n in range(-9, 9)], late - timedelta(0.3)
        f"{late:%H %I %M %S %p %f %d}", start.strftime("%H:%M %I"), late.isoformat(), late.date()
        late.replace(minute=0, second=0), late > datetime(2024, 2, 29), late == start, late <= late
        str(late - datetime(1999, 1, 2, 3)), {late: 1}[late + timedelta()], isinstance(late, date)
        datetime(2024, 1, 1, 24)
        [f"{date(2020, 12, 20) + timedelta(3 * n):%-d %e %u %w %U %W %V %F}" for n in range(9)]
        tuple(date(2021, 1, 3).isocalendar()), tuple(late.timetuple()), late.timetuple().tm_yday
        date.fromisoformat("2020-01-02"), datetime.fromisoformat("2020-01-02 03:04:05.000006")
        datetime.strptime("2/11/1999 7:05", "%d/%m/%Y %H:%M"), calendar.weekday(2024, 2, 29)
        late.isoformat(timespec="minutes"), timedelta(1, 2), timedelta()
        datetime.strptime("1999", "%Y-%m")
        late.time(), str(noon), f"{noon:%I %p}", noon < late.time(), datetime.combine(start, noon)
        time.strftime("%j %T", time.gmtime(4e8)), divmod(timedelta(1), timedelta(hours=5))[0]
        calendar.Calendar(6).monthdatescalendar(2024, 2), calendar.month(2024, 2)
        calendar.month_name[3], calendar.month_abbr[1:], list(calendar.day_name)
    """
    scope = {"date": date, "timedelta": timedelta, "start": date(2024, 2, 29), "time": time}
    scope["noon"] = datetime(1, 1, 1, 12).time()
    same_expressions(
        lines(text),
        scope
        | {"calendar": calendar, "datetime": datetime, "late": datetime(2024, 2, 29, 23, 59, 30)},
    )


def test_statistics_of_order_and_frequency():
    rng, calls = (
        random.Random(5),
        ["median_low({})", "median_high({})", "mode({})", "multimode({})"],
    )
    calls += [
        f"quantiles({{}}, n={n}, method={m!r})" for n in (4, 10) for m in ("inclusive", "exclusive")
    ]
    samples = [rng.choices([1, 2, 2.5, 7, 40], k=count) for count in (0, 2, 3, 8, 21)]
    expressions = [f"statistics.{call.format(each)}" for call in calls for each in samples]
    same_expressions([*expressions, "statistics.geometric_mean([1, 4, 9])"], SCOPE, 1e-14)


def drained(kinds, waiting):
    found = []
    for line in [waiting, *(kind(3) for kind in kinds)]:
        for item in (2, 3, 1, 4):
            try:
                line.put_nowait(item)
            except queue.Full:
                found.append((line.qsize(), line.full()))
        found.append([line.get() for _ in range(3)])
        try:
            line.get(block=False)
        except queue.Empty:
            found.append(line.empty())
    return found


def test_queues():
    waiting = queue.LifoQueue()
    waiting.put(9)
    same(drained, (queue.Queue, queue.LifoQueue, queue.PriorityQueue), waiting)


class Trail(list):
    def __init__(self, points=(), most=3):
        super().__init__(points)
        self.most = most

    def append(self, point):
        super().append(point)
        del self[: -self.most]


@singledispatch
def kind_of(value, mark=""):
    return f"other{mark}"


for kind in (bool, int, list, Trail):
    kind_of.register(kind, lambda _, mark="", name=kind.__name__: name + mark)


def trails(frozen):
    own = Trail(n for n in range(2))
    for trail in (own, frozen):
        trail += [7]
        trail.append(8)
    copied, Spot = copy.deepcopy(frozen), namedtuple("Spot", ["x", "y"], defaults=[0])
    kinds = [
        kind_of(each, mark="!")
        for each in (own, own[1:], own + own, own.copy(), copied, True, 1, 1.5)
    ]
    return own, frozen, copied.most, kinds, repr(own), own == [1, 7, 8], repr(Spot(1)._replace(y=2))


def test_subclasses_of_list_with_dispatch_and_a_local_named_tuple():
    same(trails, Trail([5, 6], most=2))


def test_wrapping_and_hashing_text():
    text = "A well-known fish--the goby--swims\tin  schools of 1,000-odd, extraordinarily.\n  So?"
    same_expressions(
        [f"textwrap.wrap(text, {width})" for width in (5, 12, 30)]
        + ["textwrap.fill(text, 20, initial_indent='> ')", "textwrap.shorten(text, 24)"]
        + ["textwrap.dedent('  a\\n   b')", "hashlib.sha512(text.encode() * 2).hexdigest()"],
        SCOPE | {"text": text},
    )


def test_the_rest():
    text = r"""
        functools.reduce(operator.add, [1, 2.5]), functools.partial(max, key=abs)(-3, 2)
        sorted([3, 1, 2], key=functools.cmp_to_key(lambda a, b: b - a))
        sorted([(1, "b"), (0, "c"), (1, "a")], key=operator.itemgetter(0), reverse=True)
        operator.attrgetter("real", "imag")(1j), operator.methodcaller("upper")("a")
        json.dumps({"a": [1, 2.0, None, True], 3: ("é😀\n", math.inf)})
        json.loads('{"2": [1, 1.0, 1e2, "n1", null, true, false], "1": {"x": "\\u00e9"}}')
        json.loads("{")
        struct.pack("<2Ihd", 1, 2**32 - 1, -2, 0.1), struct.unpack(">fq", bytes(range(12)))
        array.array("d", [1, 0.5]).tobytes(), array.array("f", [0.1]).tolist(), zlib.crc32(b"abc")
        statistics.mean([1, 2, 3]), statistics.mean([0.5, 2]), statistics.median([4, 1, 3, 2])
        statistics.pstdev([2, 4, 4, 4, 5, 5, 7, 9]), statistics.variance([1, 2, 3])
        statistics.mean([])
        {1: 2}.keys().isdisjoint([2]), {1: 2}.keys().isdisjoint([1])
        {1: 2}.items().isdisjoint([(1, 2)])
        os.path.join("a", "b/", "c"), os.path.basename("a/b.png"), string.ascii_lowercase
        [(c[0] is c[1], c[0] is a) for a in [[1]] for c in [copy.copy([a, a])]]
        [(c[0] is c[1], c[0] is a) for a in [[1]] for c in [copy.deepcopy([a, a])]]
    """
    same_expressions(lines(text), SCOPE)


def test_statistics_of_pairs_and_of_the_normal_distribution():
    text = """
        statistics.covariance(x, y), statistics.correlation(x, y), statistics.fmean(x, y)
        [tuple(statistics.linear_regression(x, y, proportional=each)) for each in (False, True)]
        statistics.correlation(x, [1] * 4)
        statistics.harmonic_mean(x), statistics.variance(x, 3), statistics.pstdev([1, 2], mu=1)
        [(bell.pdf(each), bell.cdf(each), bell.zscore(each)) for each in x], bell.quantiles(5)
        [bell.inv_cdf(p) for p in (1e-300, 1e-9, 0.5, 0.999)], (2 * bell - bell + 1).stdev
        statistics.NormalDist.from_samples(x).variance
    """
    scope = {"x": [1, 2.5, 4, 9], "y": [3, 1, 4, 8], "bell": statistics.NormalDist(1, 2)}
    same_expressions(lines(text), SCOPE | scope, 1e-12)


def test_decimals():
    price = decimal.Decimal("1.25")

    def run():
        one = decimal.Decimal(1)
        with decimal.localcontext() as context:
            context.prec = 5
            found = [one / 3]
        try:
            one / 0
        except decimal.DivisionByZero:
            found += [one / 7, (one + 1).sqrt(), one.exp(), price**price, decimal.Decimal(1 / 10)]
        found += [price.quantize(decimal.Decimal("0.1"), decimal.ROUND_HALF_UP), round(price, 1)]
        return found, float(price), int(price), f"{price * 999:,.3f}", price == 1.25, hash(price)

    with decimal.localcontext(prec=40):
        same(run)


class Pen:
    @singledispatchmethod
    def draw(self, what, size=1):
        return "anything", size

    @draw.register
    def _(self, what: int, size=1):
        return what, size

    def line(self, width, length):
        return width, length

    hairline = partialmethod(line, 0)


def test_methods_that_functools_makes():
    same(lambda: (Pen().draw(1), Pen().draw("a", size=2), Pen().hairline(length=3)))


def test_a_sieve_in_a_bytearray():
    def run():
        sieve = bytearray([1]) * 30
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            sieve[4::2], sieve[:2] = bytes(13), [0]
        sieve.append(7)
        return bytes(sieve)

    same(run)


def test_rarer_names():
    text = r"""
        string.capwords("a  b"), string.Template("$a ${b}c $$").substitute({"a": 1}, b=2)
        [each.istitle() for each in ("Ab Cd", "AB", "1", "")], pow(3, -2, 7), pow(3, -1, -7)
        pow(2, -1, 4)
        list(heapq.merge([1, 3], [], [1.0, 2])), list(heapq.merge("cb", "C", key=ord, reverse=True))
        [f(b"abc" * n).hexdigest() for f in hashes for n in (0, 19, 50)], zlib.adler32(b"abc" * 99)
        list(graphlib.TopologicalSorter({1: [2], 2: [3]}).static_order()), limits.epsilon
        json.dumps({"a": [1, {}], "b": {2}}, indent=2, default=list), re.subn("a", "b", "aca")
        [m.lastgroup for m in re.finditer(r"(?P<n>\d(?P<f>x)?)|(?P<w>a)(?P=w)|-", "1x aa -")]
        list(collections.OrderedDict.fromkeys("aba")), operator.countOf("aba", "a")
        [format(1 - 2j, spec) for spec in ("", ".1f", "+.2e", "14.1f", "*^ 14.3g")], b"ab".hex(" ")
        [unicodedata.category(each) for each in "aÉ1 ,→"], statistics.mean([Fraction(1, 3), 1])
        Fraction("1.5e-2"), Fraction("2E3"), divmod(Fraction(7, 2), 1), Fraction.from_float(0.75)
    """
    hashes = [hashlib.md5, hashlib.sha1, hashlib.sha256, hashlib.sha512]
    same_expressions(
        lines(text), SCOPE | {"hashes": hashes, "Fraction": Fraction, "limits": sys.float_info}
    )


def test_streams_and_logs():
    log = logging.getLogger(__name__)

    def run():
        log.debug("at %s", 1)
        print(end="", file=sys.stderr, flush=True)
        with io.StringIO("one\ntwo") as text:
            print(1, 2.0, sep="", end="!", file=text)
            return text.readlines(), text.seek(1), text.read(2), text.getvalue()

    same(run)


def test_a_cache_counts_its_calls():
    @lru_cache(maxsize=4)
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    same(lambda: (fibonacci(12), tuple(fibonacci.cache_info())))
