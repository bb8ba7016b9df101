"""Every function of the compiled NumPy gives what NumPy does: type, dtype, shape and values."""

import numpy as np
import pytest
from array_checks import check, expressions

_rng = np.random.default_rng(0)
SCOPE = {
    "v": _rng.normal(size=9),
    "w": _rng.normal(size=9),
    "m": _rng.normal(size=(4, 5)),
    "q": _rng.normal(size=(3, 3)),
    "t": _rng.normal(size=(2, 3, 4)),
    "p": np.asfortranarray(_rng.normal(size=(6, 2))),
    "f": _rng.normal(size=(4, 5)).astype(np.float32),
    "z": _rng.normal(size=6) + 1j * _rng.normal(size=6),
    "i": _rng.integers(0, 6, 12),
    "k": _rng.integers(-4, 5, (4, 5)),
    "u": _rng.integers(0, 256, (3, 4), np.uint8),
    "b": _rng.random((4, 5)) < 0.5,
    "n": np.array([1.0, np.nan, -np.inf, 3.5, np.inf, -2.0, np.nan]),
    "big": np.array([2**62 + 1, -(2**63), 2**62, 5, 2**63 - 1, 2**62 + 1]),
    "names": np.array(["teal", "gold", "crimson"]),
}

EXACT = {
    "creation": """
        np.array([1, 2.5]); np.array([[1, 2], (3, 4)]); np.array([True, 2]); np.array([])
        np.array([[], []]); np.array(3); np.array([v, w]); np.array([v, range(9)])
        np.array([1, 2j]); np.array([f[0, 0], 1]); np.array([f[0, 0], f[1, 1]]); np.array([2**63])
        np.array([2**62 + 1, 3]); np.array([1.9, -1.9], int); np.array([[1, 2], [3]])
        np.array([1, [2]]); np.array([300], np.uint8); np.array(["1.5"], float)
        np.array("abc", float); np.array([None], float); np.array([np.nan], int)
        np.array([1j], float); np.array(v, ndmin=3); np.array(p, order="C").strides
        np.array(p).strides; np.asarray(v) is v; np.asarray(v, float) is v; np.array(v) is v
        np.ascontiguousarray(p).strides; np.asfortranarray(m).strides; np.asanyarray([1])
        np.copy(p).strides; p.copy().strides; np.astype(v, "f4"); np.array({1: 2}, float)
        np.zeros(3); np.zeros((2, 0), bool); np.zeros(-1); np.zeros(2.0); np.ones([2, 2], "u1")
        np.empty(3).shape; np.zeros((2, 3), order="F").strides; np.full(3, 2)
        np.full((2, 2), [1.5, 2]); np.full(2, 7, "f4"); np.zeros_like(p).strides
        np.ones_like(k, float); np.full_like(i, 2.7); np.empty_like(u).dtype
        np.zeros_like(v, shape=(2, 2)); np.arange(5); np.arange(2, 11, 3); np.arange(5, 0, -2)
        np.arange(0); np.arange(0.1, 1, 0.1); np.arange(3.0); np.arange(6, dtype=np.float32)
        np.arange(0.1, 1, 0.07, np.float32); np.arange(np.int32(4)); np.arange(i[0] + 1)
        np.arange(4, dtype=np.uint8); np.arange(stop=3); np.arange(1, 2, 0); np.linspace(0, 1, 7)
        np.linspace(-2, 3.3, 6, endpoint=False); np.linspace(1, 1, 3); np.linspace(0, 1, 1)
        np.linspace(0, 1, 0); np.linspace((0, 1), (4, 1), 4); np.linspace(v[:2], 3, 3, axis=1)
        np.linspace(0, 1j, 3); np.linspace(0, 9, 5, dtype=int); np.linspace(0, 1, 4, retstep=True)
        np.linspace(f[0, 0], 2, 5); np.linspace(0, 1, 5.0); np.linspace(0, 1, i[0] + 2); np.eye(3)
        np.eye(2, 4, 1, int); np.identity(2); np.tri(3); np.tril(m); np.triu(k, 1)
        np.diag(v[:3], -1); np.diag(m, 1); np.vander(i[:4]); np.meshgrid(v[:2], i[:3])
        np.meshgrid(v[:2], i[:3], w[:4], indexing="ij", sparse=True); np.indices((2, 3))
        np.mgrid[0:3, 1:3]; np.fromfunction(lambda y, x: x * y, (2, 3))
        np.fromiter((x * x for x in range(9)), float, 4); np.mgrid[-1:1:5j, 0:1:0.3]; np.mgrid[:4]
        np.mgrid[0:1:4j]; np.ogrid[:2, 0:1:3j]; np.mgrid[0.5:3, :2]; np.frombuffer(v.tobytes())
        np.frombuffer(b"abcdefgh", np.uint16, 2, 2); np.frombuffer(big.tobytes(), "u8")
    """,
    "rarer functions": """
        np.diagflat([[1, 2]], 1); np.matrix_transpose(t); np.matvec(k, i[:5]); np.vecmat(i[:4], k)
        np.diag_indices_from(q); tuple(np.unique_counts(i)); tuple(np.unique_inverse(k))
        np.sort_complex(z); np.intersect1d(i, k, return_indices=True); np.real_if_close(z)
        np.cumulative_sum(k, axis=1, include_initial=True); np.real_if_close(v + 1e-18j)
        np.percentile(v, [30, 50], method="midpoint"); np.nanprod(n[:2]); np.nancumsum(n[:2])
        np.nanmedian(n); np.nanmedian(np.where(b, m, np.nan), 0); np.nancumprod(n[:2])
        np.nanpercentile(np.where(b, m, np.nan), [10, 60], 1, keepdims=True); np.frexp(v)
        np.nanquantile(m, 0.3); np.frexp(8); np.bitwise_count(k); np.emath.sqrt([-4, 4])
        np.modf(2.7)
        np.array(list("0110")).astype(int); np.finfo("f4").resolution; np.nanmax(n[:2], initial=4)
        np.nextafter([1, 1, 0, -2, np.inf, 2.0**-1022], [2, 0, -1, 0, 0, 0]); math.ulp(3)
        (np.trapezoid if hasattr(np, "trapezoid") else np.absent)(v)
        (getattr(np, "trapezoid", None) or np.absent)(v); getattr(np, "absent", np.sum)(i)
        np.emath.sqrt(4); np.pad(m, (1, 2), "linear_ramp", end_values=3); np.pad(k, 1, "maximum")
        np.pad(i, 2, "mean"); np.pad(v, 1, "median"); np.pad(m, 2, "reflect", reflect_type="odd")
        np.vectorize(lambda x, y: x * y)(v, y=w); list(np.broadcast(k[0], 1))
        np.vectorize(lambda x, p: p[x], excluded=["p"])(i, p=v); [x + 0 for x in np.nditer(k)]
        [(it.multi_index, x + y) for it in [np.nditer([k, m], ["multi_index"])] for x, y in it]
    """,
    "types": """
        np.float32(0.1); np.uint8(300); np.uint8(np.int64(300)); np.int32(2.9); np.float64("2")
        np.bool_(2); np.float32([1, 2]); np.complex64(1 + 2j); np.float16(1000.3); np.intp(3)
        v.dtype == float; i.dtype == "int64"; f.dtype == np.float32; u.dtype != np.int8
        v.dtype.kind; z.dtype.itemsize; u.dtype.name; str(b.dtype); np.dtype("f4").type(2)
        np.iinfo(np.int64).max; np.iinfo(u.dtype).max; np.iinfo("i2").min; np.finfo(float).eps
        np.finfo(np.float32).max; np.finfo(float).tiny; np.result_type(u, 1.0)
        np.result_type(f, 1j, 2); np.promote_types("u4", "i1"); np.issubdtype(u.dtype, np.integer)
        np.issubdtype(float, np.integer); np.isscalar(v[0]); np.isscalar(v); np.iscomplexobj(z)
        np.isrealobj(z); np.iterable(2); np.iterable(v); np.iterable(np.array(1))
        np.iterable(v[0]); np.ndim(2); np.shape([[1, 2]]); np.size(m, 1); np.size(m)
        isinstance(v[0], float); isinstance(i[0], int); isinstance(z[0], complex)
        isinstance(f[0, 0], np.floating); isinstance(b[0, 0], bool); isinstance(u[0, 0], np.number)
        isinstance(v, np.ndarray); isinstance(np.sin, np.ufunc)
    """,
    "scalars": """
        v[0] / 0; i[0] // 0; ~b[0, 0]; np.True_ + np.True_; f * v[0]; f * float(v[0])
        round(v[0] * 9); round(v[0], 2); round(i[0]); int(v[1] * 9); float(i[0]); complex(z[0])
        [1, 2] * np.int64(2); np.int64(2) * "ab"; [1, 2] + v[0]; list(range(np.int64(3)))
        "abcdefg"[i[0]]; {1: "a"}[np.int64(1)]; {0.5: "a"}[np.float32(0.5)]; v[0].item()
        math.floor(v[0]); math.trunc(v[0]); math.sqrt(i[0]); max(v); sum(v); sorted(i)
        abs(z[0].real); z[0].conjugate(); v[0].astype(int); v[0].round(1); v[0].clip(0, 0.1)
        v[0].sum(); v[0][None]; v[0].shape; divmod(v[0], 0.3); v[0] == "a"; v[0] != None; v == None
        hash(v[0]) == hash(float(v[0])); v[0] < "a"; v + None; big[0] + 1; big[4] + 1; int(big[0])
        big[0] > big[2]; big[0] == 2**62; np.float64(2).is_integer(); bool(v); bool(v[:1])
        float(v); len(v[0]); 3 in i; 77 in i; list(p); [*v[:2]]; float(np.array(2.5))
        copy.deepcopy(p).strides; copy.copy(v) is v; hash(v)
    """,
    "methods": """
        m.T; t.mT; m.size; m.nbytes; u.itemsize; t.strides; t.ndim; z.real; z.imag; v.imag
        z.conj(); m.tolist(); big.tolist(); m.flatten(); m.flatten("F"); m.ravel(); p.ravel()
        m.reshape(2, -1); m.reshape((10, 2), order="F"); m.reshape(3, -1); t.transpose()
        t.transpose(1, 0, 2); t.transpose((2, 0, 1)); t.swapaxes(0, -1); m[:1].squeeze(); m.item(3)
        m.item(1, 2); m.tobytes(); p.tobytes(); u.tobytes(); z.tobytes(); big.tobytes()
        b.tobytes(); f[1].tobytes(); z.view(float); m[:, :4].copy().view(complex)
        m.flags.writeable; p.flags.f_contiguous; p.flags["C_CONTIGUOUS"]; list(p.flat); m.flat[7]
        p.flat[2:5]; np.array(m.flat); m.astype(int); (m * 300).astype(np.uint8)
        k.astype(np.uint32); k.astype("u8"); big.astype(float); big.astype("i4"); big.astype("u8")
        z.astype(bool); n.astype(bool); f.astype("f2"); m.astype(complex)
        v.astype(float, copy=False) is v; (v * 1e18).astype(int); m.diagonal(); m.trace()
        v.repeat(2); v.take([1, -1]); b.nonzero(); v.compress(v > 0); k.dot(k.T); i.clip(1, 3)
        m.round(2); np.sort(v).searchsorted(0); (i % 2).choose([3, 4])
    """,
    "axes": """
        np.reshape(i, (3, 4)); np.ravel([[1, 2]]); np.transpose(t, (1, 2, 0)); np.swapaxes(t, 0, 1)
        np.moveaxis(t, 0, -1); np.moveaxis(t, (0, 1), (2, 0)); np.expand_dims(v, 1)
        np.expand_dims(m, (0, -1)); np.squeeze(t[:1, :1], 1); np.atleast_1d(2); np.atleast_2d(v, 1)
        np.atleast_3d(v); np.atleast_3d(m); np.broadcast_to(v, (2, 9)); np.broadcast_to(2, 3)
        np.broadcast_to(v, 3); np.broadcast_arrays(m, 1, v[:5]); np.broadcast_shapes((2, 1), 3)
        np.flip(t); np.flip(m, 1); np.flipud(m); np.fliplr(m); np.rot90(m); np.rot90(t, -1, (1, 2))
        np.roll(v, 2); np.roll(m, -7); np.roll(m, 1, axis=0); np.roll(m, (1, -2), (0, 1))
        np.roll(z[:0], 1); np.roll(p, 1, 0).strides; np.repeat(m, 2); np.repeat(m, [1, 0, 2, 1], 0)
        np.repeat(3, 2); np.repeat(v, -1); np.tile(v, 2); np.tile(m, (2, 1))
        np.tile(v[:2], (2, 1, 2)); np.tile(m, 2); np.resize(v, 13); np.resize(m, (2, 3))
        np.pad(v, 2); np.pad(k, ((1, 0), (2, 1)), constant_values=(7, 8)); np.pad(m, 2, "edge")
        np.pad(v[:3], 7, "wrap"); np.pad(v[:3], (7, 2), mode="reflect"); np.pad(m, 6, "symmetric")
        np.apply_along_axis(np.sum, 0, k); np.apply_along_axis(lambda row: row[:2], 1, t)
        np.vectorize(max)(k, 1); np.vectorize(lambda x: (x, x / 2))(i)
        np.lib.stride_tricks.sliding_window_view(m, (2, 3))
        np.lib.stride_tricks.as_strided(v, (3, 2), (16, 8))
        np.ndarray((2, 3), float, v, 8, (8, 16))
    """,
    "joining": """
        np.concatenate([v, i]); np.concatenate((m, k), 1); np.concatenate([m, v], None)
        np.concatenate([m, v]); np.concatenate(t); np.concatenate([])
        np.concatenate([p, p]).strides; np.concatenate([i, big]); np.concatenate([names, ["a"]])
        np.stack([v, w]); np.stack([m, k], -1); np.stack([v, i]); np.stack([1, 2.0])
        np.stack([v, z[:1].repeat(9)], axis=1); np.unstack(m, axis=1); np.vstack([v, w])
        np.vstack([m, v[:5]]); np.hstack([v, 1]); np.hstack([m, k]); np.dstack([m, k])
        np.dstack([v, w]); np.column_stack([v, w]); np.column_stack([p, z])
        np.block([[q, q], [q[0], q[1]]]); np.r_[v, 1, i]; np.r_[0:5, 9]; np.r_[f[0], 1.0]
        np.r_[-1:1:3j]; np.r_[m, k]; np.c_[v, w]; np.c_[p, z.real]; np.c_[1, 2]; np.c_[v]
        np.r_[True, b[0]]; np.split(i, 3); np.split(i, 5); np.split(m, [1, 3], 1)
        np.array_split(v, 4); np.hsplit(m, [2]); np.vsplit(m, 2); np.dsplit(t, 2); np.append(v, 1)
        np.append(m, k, axis=0); np.append(f, 1.0); np.delete(v, 2); np.delete(m, [0, -1], 1)
        np.delete(v, slice(2, 5)); np.delete(v, v > 0); np.delete(v, [])
        np.delete(v, np.where(v > 0)); np.insert(v, 2, 9); np.insert(v, [3, 1, 3], [7, 8, 9])
        np.insert(m, 1, v[:4], 1); np.insert(m, [1], [[1], [2], [3], [4]], 1)
        np.insert(p, i[:3], p[:3], axis=0); np.insert(v, -1, w); np.insert(b[0], i[:0], True)
        np.insert(p, i[:1], p[:1], axis=0); np.trim_zeros(np.r_[0, 1, 0, 2, 0])
    """,
    "selection": """
        np.where(b, m, 0); np.where(b, 1, 2.5); np.where(b, f, 0.1); np.where(k, u[0, 0], 3)
        np.where(b); np.where(v[0] > 0, 1, 2); np.where(z.real > 0, big, 1)
        np.where(z.real > 0, z, 0); np.where(v > 0, "up", "down"); np.flatnonzero(k)
        np.nonzero(t > 0); np.argwhere(b); np.argwhere(v > 9); np.count_nonzero(k)
        np.count_nonzero(b, 0); np.unravel_index(7, (3, 4)); np.unravel_index(i, (2, 3))
        np.ravel_multi_index((i % 2, i), (2, 6)); np.ravel_multi_index((5, -1), (2, 6), "wrap")
        np.take(m, [[1], [7]]); np.take(t, i % 3, 1); np.take(v, 20)
        np.take(v, [-1, 20], mode="clip"); np.take(m, 7, 1, mode="wrap"); np.take(z, 2)
        np.take_along_axis(m, m.argsort(1), 1); m[np.ix_([0, 2], b[0])]
        np.compress([1, 0, 1], m, 0); np.extract(b, m); np.choose(i % 2, [i, 0.5])
        np.select([v < -1, v < 0], [1, v], 7); np.piecewise(v, [v < 0], [lambda x: -x, 2])
        np.diagonal(t, 1, 1, 2); np.diag_indices(2); np.triu_indices(4, 1); np.tril_indices(3)
        np.triu_indices_from(m); np.tril_indices_from(m); list(np.ndindex(2, 2))
        list(np.ndenumerate(p)); m[np.s_[1:, ::2]]; names[i % 3]; names == "gold"; np.sort(names)
        np.unique(names[i % 3], return_counts=True); np.isin(names, ["gold"]); names.astype("U2")
        np.full(2, "🐟 é"); names != names[::-1]; names == 1; np.isin(k, np.arange(9)); list(names)
        names[::-1].tolist(); np.array([["a", "bc"]]).T
    """,
    "statistics": """
        np.sum([]); np.sum([[1, 2]], 1); np.sum(k, where=b); np.sum(u, dtype="u1"); np.prod(i + 1)
        np.prod(i + 99); np.amax(m, 0); np.amin(k); np.max(v[:0]); np.max(v[:0], initial=2)
        np.min(m, 1, initial=0, where=b); np.max(n); np.sum(m, 2); np.sum(2); np.ptp(m, 0)
        np.any(k, 1); np.all(n); np.argmax(m); np.argmin(m, 0); np.argmax(n); np.argmax(big)
        np.argmax(b, 1, keepdims=True); np.argmin(v[:0]); np.cumsum(m); np.cumsum(b, 1)
        np.cumprod(f, 0); np.cumsum(big); np.cumsum(z); np.mean(m); np.mean(k, 0); np.mean(f, 1)
        np.mean(k, where=b); np.mean(z); np.var(m); np.var(k, 1, ddof=1); np.std(f, 0); np.var(z)
        np.std(t, (0, 2)); np.average(v, weights=w); np.average(m, 1, i[:5] + 1)
        np.average(m, 0, v[:4], keepdims=True); np.average(k); np.median(v); np.median(k, 0)
        np.median(n); np.median(t, (0, 2), keepdims=True); np.percentile(v, 37)
        np.percentile(m, [5, 50], 1); np.quantile(i, 0.3); np.quantile(f, 0.3)
        np.percentile(v, 40, method="nearest"); np.quantile(i, 1); np.nansum(n[:2])
        np.nanmean(n[[0, 1, 3]]); np.nanmax(n); np.nanmin(n[:2]); np.nanargmax(n); np.nanargmin(n)
        np.nanvar(n[[0, 1, 3]]); np.nanstd(v); np.add.reduce(m); np.maximum.accumulate(v)
        np.subtract.reduce(k, 1); np.subtract.outer(v, i); np.logical_or.reduce([b, ~b])
        np.bitwise_xor.reduce(big); np.bitwise_and.reduce(u, 1); np.add.reduceat(i, [0, 4, 2, 9])
        np.gcd.reduce([12, 18]); np.lcm(i, 4)
    """,
    "sorting": """
        np.sort(v); np.sort(m, 0); np.sort(m, None); np.sort(n); np.sort(big); np.sort(z)
        np.argsort(v); np.argsort(k, 0, kind="stable")
        np.argsort(np.arange(300) * 7 % 31, kind="stable"); np.argsort(big, stable=True)
        np.lexsort((v, i[:9])); np.partition(v, 3)[3]; set(np.argpartition(v, 3)[:3].tolist())
        np.searchsorted(np.sort(i), i, "right"); np.searchsorted(np.sort(n), n); np.sort(v[:0])
        np.searchsorted(v, 0.2, sorter=v.argsort()); np.digitize(v, [-1, 0, 1])
        np.digitize(i, [4, 2], True); np.unique(k); np.unique(n); np.unique(k, True, True, True)
        np.unique(k[:, :2] // 4, axis=0, return_inverse=True, return_counts=True); np.unique(v[:0])
        np.isin(k, [1, 2]); np.isin(n, n, invert=True); np.union1d(i, k); np.intersect1d(i, k)
        np.setdiff1d(i, [1]); np.setxor1d(i, k); np.bincount(i); np.bincount(i[:9], v, 8)
        np.bincount(k[0] - 9); np.bincount(i[:0], minlength=2); np.histogram(m)
        np.histogram(v, 4, (-1, 1)); np.histogram(i, [0, 2, 5]); np.histogram(v, 3, density=True)
        np.histogram_bin_edges(f, 3); np.histogram2d(v, w, (2, 3), [[-1, 1], [-2, 2]])
        [np.histogram(m, rule) for rule in ("auto", "fd", "scott", "sqrt", "sturges", "rice")]
        np.histogram(i, "auto"); np.histogram(v, "auto", (0, 9)); np.histogram([2, 2], "fd")
        [k.astype(each).astype(str) for each in "?bBhHiIlLfdD"]
        np.histogram2d(v, w, 3, weights=v); np.histogramdd(p, 2)
    """,
    "numerics": """
        np.clip(m, -0.5, 0.5); np.clip(k, 0, None); np.clip(k, 0, 1.5); np.clip(f, 0, 1)
        np.clip(2, 0, 1); np.clip(0.5, 0, 1); np.clip(n, 0, 2); np.clip(u, -5, 300)
        np.clip(m, k, 2); np.clip(v, max=0); np.clip([1, 5], 2, 3); np.clip(v, 1, -1)
        np.round(m, 1); np.round(2.5); np.round(k * 17, -1); np.round(z, 1); np.around(f, 2)
        np.round(i); np.fix(v); np.real(z); np.imag([1j]); np.isreal(z); np.iscomplex(z)
        np.isposinf(n); np.isneginf(n); np.nan_to_num(n); np.nan_to_num(n, nan=2, posinf=3)
        np.nan_to_num(np.nan); np.isclose(v, v + 1e-6); np.isclose(n, n, equal_nan=True)
        np.isclose(1, 1); np.allclose(v, w); np.array_equal(m, m.copy()); np.array_equal(v, i)
        np.diff(v); np.diff(k, 2, 0); np.diff(b); np.diff(m, prepend=0)
        np.diff(p, axis=0, append=p[:1]); np.diff(v[:0]); np.ediff1d(i, 9); np.gradient(v)
        np.gradient(k); np.gradient(m, 0.5, axis=1); np.gradient(v, np.sort(w))
        np.gradient(m, 2, 3); np.gradient(z); np.trapezoid(v); np.trapezoid(v, w); np.unwrap(v * 9)
        np.unwrap(m * 9, axis=0); np.interp(v, [-1, 0, 1], [3, 1, 2])
        np.interp(0.3, [0, 1], [2, 4]); np.interp(m, np.sort(v), w, -5, 5)
        np.interp(v, np.sort(w[:6]), z); np.interp(v * 9, w, v, period=2); np.interp(n, [0], [1])
        np.interp(n, [0, 4], [1, 2]); np.convolve(i, [1, 2, 3]); np.convolve(i, [1, 2], "same")
        np.convolve([1, 2, 4, 3], i, "same"); np.convolve(i, k[0], "valid"); np.correlate(i, k[0])
        np.correlate(k[0, :4], i, "same"); np.correlate(k[0], i, "full"); np.bartlett(5)
        np.polyval([1, -2, 3], v); np.polyval(v, 2); np.polyder(i, 2); np.poly1d([0, 1, 2])(v)
        np.poly1d(v).deriv().coeffs; np.rollaxis(t, 2); np.rollaxis(t, 0, 3); np.packbits(b)
        np.packbits(b, 0); np.unpackbits(u, 1); np.unpackbits(u[0], count=5, bitorder="little")
        np.binary_repr(30, 8); np.binary_repr(-3, 4); np.divmod(k, 3); np.modf(v)
        np.ldexp(v, i[:9]); np.add(i, 1, dtype=float)
        np.divide(m, k, out=np.zeros((4, 5)), where=k != 0)
        np.multiply(v, 9, np.zeros(9, int), casting="unsafe"); np.add(v, 1, out=np.zeros(9, int))
        np.sqrt(abs(v), out=(np.zeros((2, 9)),)); np.subtract((3, 4), 1); np.float_power(i, 2)
    """,
    "products": """
        k @ k.T; k @ i[:5]; i[:4] @ k; i @ i; k @ k; b @ b.T; u @ u.T; [1, 2, 3, 4] @ k
        np.matmul(k[None, :, :3], u[None].repeat(2, 0)); np.dot(k, 2); np.dot(i, i)
        np.dot(k[:, :3], (t * 9).astype(int)); np.vdot(k, k); np.vecdot(k, i[:5]); np.inner(k, k)
        np.outer(v, i); np.tensordot(k, k); np.tensordot(k, k, (0, 0)); np.kron(k, [[1, 2]])
        np.trace(k, 1); np.cross(q, q[0]); np.cross(q, q[::-1], axis=0); np.cross(p, p[0])
        np.cross(p[0], p[1]); np.cross(p[:3], q); np.linalg.cross(q, q.T)
        np.einsum("ij,kj->ik", k, k); np.einsum("ij,ij->i", k, k); np.einsum("ii", k[:, :4])
        np.einsum("ij->ji", m); np.einsum("...j,j", k, i[:5])
        np.einsum("i,j,k->ijk", v[:2], v[:2], i[:2])
        np.einsum("kn,ckn->cn", f, np.stack([f, f * 3])); np.einsum("ij->", k)
        np.linalg.norm(m, axis=1); np.linalg.norm(k, axis=0, keepdims=True); np.linalg.norm(v, 1)
        np.linalg.norm(m, np.inf, 1); np.linalg.norm([3, 4]); np.linalg.matrix_power(k[:, :4], 5)
        np.linalg.multi_dot([k, k.T, k]); np.fft.fftfreq(5, 0.1); np.fft.fftfreq(4)
        np.fft.rfftfreq(6); np.fft.fftshift(m); np.fft.ifftshift(v); np.linalg.inv(np.ones((2, 2)))
    """,
}

# NumPy takes these from the C library, BLAS or LAPACK, whose last bits vary between machines too.
CLOSE = """
    np.logspace(0, 2, 5); np.geomspace(1, 1000, 4); np.angle(z); np.angle(-1, True)
    np.sinc(np.r_[v, 0]); np.hanning(7); np.hanning(1); np.hamming(6); np.blackman(6)[1:-1]
    np.cov(m); np.cov(v, w); np.cov(p, rowvar=False); np.corrcoef(v, w); np.polyfit(v, w, 2)
    m @ m.T; f @ f.T; z @ z; np.vdot(z, z[::-1]); np.convolve(v, w[:3], "same"); np.linalg.norm(m)
    np.linalg.norm(z); np.linalg.norm(v, 3); np.linalg.det(q); np.linalg.det(t[..., :3])
    np.linalg.inv(q); np.linalg.inv(t[..., :3]); np.linalg.solve(q, v[:3])
    np.linalg.solve(f[:, :4], f); np.linalg.cholesky(q @ q.T); tuple(np.linalg.qr(m))
    np.linalg.qr(p).R; np.linalg.matrix_power(q, -2); np.fft.fft(v); np.fft.fft(z, 8)
    np.fft.ifft(z, norm="ortho"); np.fft.fft(f, axis=0); np.fft.rfft(v); np.fft.irfft(z)
    np.fft.irfft(z, 9); np.fft.fft2(m); np.fft.ifft2(m); np.fft.fftn(t); np.fft.ifftn(t)
    np.fft.rfft2(m); np.fft.irfft2(np.fft.rfft2(m), m.shape); np.hypot.reduce(v); np.linalg.pinv(m)
    np.linalg.lstsq(p, v[:6]); np.linalg.lstsq(m, f); np.linalg.eigvalsh(q); np.sum(m, where=b)
    np.histogram(v, 3, weights=w); np.polynomial.Polynomial.fit(v, w, 2).deriv().linspace(5)
    np.gradient(m, 0.5, edge_order=2); np.gradient(v, np.cumsum(abs(w)), edge_order=2); np.i0(v * 9)
    [f(np.r_[z, 2, -2, 2j]) for f in (np.arcsin, np.arccos, np.arctan, np.log2, np.log10)]
    [f(np.r_[z, 2, -2, 2j]) for f in (np.arcsinh, np.arccosh, np.arctanh)]
    np.random.default_rng(1).multivariate_normal(v[:3], q @ q.T, method="eigh")
    np.random.default_rng(1).multivariate_normal(v[:3], q @ q.T, method="cholesky")
    np.kaiser(7, 5); np.fft.rfftn(t); np.fft.irfftn(np.fft.rfftn(t)); np.emath.log(v)
    np.cov(m, fweights=i[:5] + 1, aweights=abs(v[:5])); np.emath.power(-8, 1 / 3)
    np.polynomial.Polynomial([1, 2, 3])(v); np.polynomial.Polynomial.fit(v, w, 3).coef
"""


@pytest.mark.parametrize("topic", EXACT)
def test_functions_agree_in_every_bit(topic):
    check(expressions(EXACT[topic]), SCOPE)


def test_functions_of_other_libraries_agree_closely():
    check(expressions(CLOSE), SCOPE, is_exact=False)
