"""The scaling functions on NumPy arrays, beside SciPy, scikit-learn and NumPy one-liners."""

from functools import partial

import numpy as np
import scipy.stats
from sklearn import preprocessing
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer

import matcompat as mc
from matcompat._arrays import size_text
from matcompat._engine.threads import map_on_threads, thread_count
from tests.benchmarks.timing import Case

TALL, SQUARE, WIDE = (770_000, 13), (3_170, 3_170), (13, 770_000)


def data(shape, order="C", dtype=np.float64):
    values = np.random.default_rng(0).standard_normal(shape) * 20 + 50
    return np.asarray(values, dtype, order=order)


def in_both_orders(*shapes):
    for shape in shapes:
        for order in "CF":
            yield f"{size_text(shape)} {order}", data(shape, order)


def first_output(result):
    return result[0] if isinstance(result, tuple) else result


def close(ours, theirs):
    """Compare a sample of the values."""
    ours = np.asarray(first_output(ours))
    theirs = np.asarray(theirs).reshape(ours.shape)
    step = max(1, ours.size // 10_007)
    # The peers sum singles in single.
    tolerance = 2e-2 if ours.dtype == np.float32 else 1e-7
    np.testing.assert_allclose(ours.flat[::step], theirs.flat[::step], tolerance, tolerance)


def read_and_copy(x):
    """One threaded read and one threaded copy into a new array of the result's class."""
    source = x.transpose(np.argsort(x.strides)[::-1])
    source = source.reshape(-1) if source.flags.c_contiguous else source
    count = thread_count()
    pieces = np.array_split(source, count)
    map_on_threads(lambda k: pieces[k].max(), count)
    copies = np.array_split(
        np.empty(source.shape, x.dtype if x.dtype.kind == "f" else float), count
    )
    map_on_threads(lambda k: np.copyto(copies[k], pieces[k]), count)


def numpy_zscore(x, axis=0):
    return (x - x.mean(axis, keepdims=True)) / x.std(axis, ddof=1, keepdims=True)


def numpy_minmax(x, smallest=np.min, largest=np.max):
    low = smallest(x, 0)
    return (x - low) * (2 / (largest(x, 0) - low)).astype(np.result_type(x, 1.0)) - 1


def zscore_case(label, x, axis=0, one_liner=True, floor=False):
    peers = {"SciPy": partial(scipy.stats.zscore, x, axis, ddof=1)}
    if x.ndim == 2:
        peers["scikit-learn"] = lambda: preprocessing.StandardScaler().fit_transform(x)
    if one_liner:
        peers["NumPy"] = partial(numpy_zscore, x, axis)

    def agree(ours, theirs):
        # StandardScaler divides by n, so compare the first slice after scaling both alike.
        first = tuple(slice(None) if each == axis else 0 for each in range(x.ndim))
        close(ours[first] / ours[first].max(), theirs[first] / theirs[first].max())

    ours = partial(mc.zscore, x, 0, axis + 1)
    return Case("zscore", label, ours, peers, agree, partial(read_and_copy, x) if floor else None)


def mapminmax_case(label, x, one_liner=True, floor=False):
    """Samples are the rows of x, as in a file, so the call is mapminmax(x.T)."""
    peers = {"scikit-learn": lambda: preprocessing.MinMaxScaler((-1, 1)).fit_transform(x).T}
    if one_liner:
        extremes = (np.nanmin, np.nanmax) if np.isnan(x).any() else ()
        peers["NumPy"] = lambda: numpy_minmax(x, *extremes).T

    def agree(ours, theirs):
        varying = ours[1].xrange[:, 0] > 0
        close(ours[0][varying], theirs[varying])

    ours = partial(mc.mapminmax, x.T)
    return Case(
        "mapminmax", label, ours, peers, agree, partial(read_and_copy, x) if floor else None
    )


def large_matrices():
    yield from in_both_orders(
        (3_400_000, 3),
        TALL,
        (50_000, 210),
        (9_000, 1_150),
        SQUARE,
        (210, 50_000),
        WIDE,
        (3, 3_400_000),
    )
    yield "10000000×1", data((10_000_000, 1))
    yield "770000×13, every other row", data((1_540_000, 13))[::2]
    yield "770000×13, all but a label column", data((770_000, 14))[:, 1:]
    yield "3170×3170, every other column", data((3_170, 6_340))[:, ::2]
    for shape in (TALL, SQUARE):
        yield f"{size_text(shape)} single", data(shape, dtype=np.float32)
        yield f"{size_text(shape)} int32", data(shape, dtype=np.int32)
        x = data(shape)
        x[:, 1::26], x[::97, 2::26] = 0.1, np.nan
        yield f"{size_text(shape)} with NaN and constants", x


def large_fits():
    for label, x in large_matrices():
        yield mapminmax_case(label, x, floor=True)
        yield zscore_case(label, x, floor=True)
    for shape in [(215, 220, 225), (1_700, 2_000, 3)]:
        x = data(shape)
        for axis in range(3):
            yield zscore_case(f"{size_text(shape)}, dim {axis + 1}", x, axis, floor=True)


def huge_fits():
    for label, x in in_both_orders((5_000_000, 20), (10_000, 10_000)):
        yield mapminmax_case(label, x, floor=True)
        yield zscore_case(label, x, floor=True)


def small():
    for label, x in in_both_orders((4, 3), (178, 13)):
        for build, one_liner in [(mapminmax_case, numpy_minmax), (zscore_case, numpy_zscore)]:
            case = build(label, x, one_liner=False)
            case.floor = partial(one_liner, x)
            yield case
    for case in _other_cases("178×13 C", data((178, 13))):
        case.floor = case.peers.pop("NumPy") if len(case.peers) > 1 else None
        yield case


def medium():
    shapes = [(77, 13), (1_000, 10), (10, 2_000), (9_000, 4), (330, 330), (60_000, 7), (950, 1_050)]
    for label, x in in_both_orders(*shapes, (5, 200_000), (9_500, 300)):
        yield mapminmax_case(label, x, one_liner=False)
        yield zscore_case(label, x, one_liner=False)


def other_functions():
    for label, x in in_both_orders(TALL, SQUARE, WIDE):
        yield from _other_cases(label, x)


def _other_cases(label, x):
    def case(work, ours, numpy, agree=close, **peers):
        peers = {name.replace("sklearn", "scikit-learn"): peer for name, peer in peers.items()}
        return Case(work, label, ours, {"NumPy": numpy, **peers}, agree)

    rows, ps = x.T, mc.mapminmax(x.T)[1]
    scaler = preprocessing.MinMaxScaler((-1, 1)).fit(x)
    yield case(
        "mapminmax apply",
        partial(mc.mapminmax, "apply", rows, ps),
        lambda: (rows - ps.xoffset) * ps.gain + ps.ymin,
        sklearn=lambda: scaler.transform(x).T,
    )
    yield case(
        "mapminmax reverse",
        partial(mc.mapminmax, "reverse", rows, ps),
        lambda: (rows - ps.ymin) / ps.gain + ps.xoffset,
        sklearn=lambda: scaler.inverse_transform(x).T,
    )
    standard = partial(scipy.stats.zscore, x, ddof=1)
    yield case(
        "mapstd", partial(mc.mapstd, rows), lambda: numpy_zscore(x).T, SciPy=lambda: standard().T
    )
    yield case("normalize", partial(mc.normalize, x), partial(numpy_zscore, x), SciPy=standard)
    yield case(
        "normalize range",
        partial(mc.normalize, x, "range"),
        lambda: (x - (low := x.min(0))) / (x.max(0) - low),
        sklearn=lambda: preprocessing.MinMaxScaler().fit_transform(x),
    )
    yield case(
        "normalize norm",
        partial(mc.normalize, x, "norm"),
        lambda: x / np.linalg.norm(x, axis=0),
        sklearn=partial(preprocessing.normalize, x, axis=0),
    )
    yield case("normalize center", partial(mc.normalize, x, "center"), lambda: x - x.mean(0))
    yield case(
        "normalize medianiqr",
        partial(mc.normalize, x, "medianiqr"),
        lambda: (
            (x - (q := np.percentile(x, [25, 50, 75], axis=0, method="hazen"))[1]) / (q[2] - q[0])
        ),
        None,  # RobustScaler interpolates its quartiles in another way.
        sklearn=lambda: preprocessing.RobustScaler().fit_transform(x),
    )
    yield case("rescale", partial(mc.rescale, x), lambda: (x - (low := x.min())) / (x.max() - low))
    yield case("mean", partial(mc.mean, x), partial(x.mean, 0))
    yield case("std", partial(mc.std, x), partial(x.std, 0, ddof=1))
    gaps = x.copy("K")
    gaps[::7, ::3] = np.nan
    yield case("std omitnan", partial(mc.std, gaps, "omitnan"), partial(np.nanstd, gaps, 0, ddof=1))


def row_functions():
    for label, x in in_both_orders((178, 13), TALL):
        x[:, 3] = 1
        gaps = x.copy("K")
        gaps[::7, ::4] = np.nan
        constant_peers = {
            "NumPy": lambda x=x: x[:, np.ptp(x, axis=0) > 0].T,
            "scikit-learn": lambda x=x: VarianceThreshold().fit_transform(x).T,
        }
        yield Case(
            "removeconstantrows", label, partial(mc.removeconstantrows, x.T), constant_peers, close
        )
        peers = {"NumPy": partial(np.delete, x.T, 3, axis=0)}
        yield Case("removerows", label, partial(mc.removerows, x.T, 4), peers, close)
        peers = {"scikit-learn": partial(SimpleImputer(add_indicator=True).fit_transform, gaps)}
        yield Case("fixunknowns", label, partial(mc.fixunknowns, gaps.T), peers)
        peers = {
            "NumPy": lambda x=x: np.linalg.svd(x.T, full_matrices=False)[0].T @ x.T,
            "scikit-learn": partial(TruncatedSVD(13).fit_transform, x),
        }
        yield Case("processpca", label, partial(mc.processpca, x.T), peers)
