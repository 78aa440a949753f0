"""Whether the rows of a matrix are features, such as a network's embeddings, or flat images.

From face to face, a pixel rises and falls with its neighbours. A feature is no more like the next
one than like any other. The length tells nothing: 1,024 values may be either.
"""

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.readers.pixel_layout import is_smooth, sample_of, square_layout
from tdcs_gui.data.readers.vocabulary import words_of

_FEATURE_WORDS = ("emb", "descriptor", "encoding", "template", "vector", "hog", "lbp")
_IMAGE_WORDS = ("image", "img", "pixel", "photo", "picture")
#: Neighbouring pixels correlate by at least this much more than distant ones do.
_RELATED = 0.15
#: Fewer rows are too little evidence to overrule a name.
_FEWEST_ROWS = 16
#: The bins of LBP and HOG are related too, but by less than the first. In their mean, the squared
#: step from one to the next exceeds the second, as a share of its variance.
_RELATED_BINS, _JAGGED = 0.35, 0.6
#: A network's outputs come in multiples of this.
_NETWORK_STEP = 32


def names_features(name: str) -> bool:
    """`fea` and `features` do not, since files of pixels use those names too."""
    return any(word.startswith(_FEATURE_WORDS) for word in words_of(name))


def why_features(name: str, rows: Array) -> str:
    """The evidence that `(N, D)` rows are features; empty if they may be images."""
    if names_features(name):
        return "its name says so"
    sample, words = sample_of(rows), words_of(name)
    likeness = _neighbour_likeness(sample)
    if is_smooth(sample) or likeness > _RELATED:
        are_bins = likeness < _RELATED_BINS and len(rows) >= _FEWEST_ROWS and _is_jagged(sample)
        return "their mean is jagged, as that of histograms is" if are_bins else ""
    # Deng Cai's files call their pixels `fea`, and others have copied that name for features.
    if "fea" in words and len(rows) < _FEWEST_ROWS:
        return ""
    is_like_brightness = sample.min() >= 0 and sample.mean() > 1.5 * sample.std()
    if square_layout(rows.shape[1]):
        some = rows[:: len(rows) // 50 + 1]
        may_be_noise = (
            any(word.startswith(_IMAGE_WORDS) for word in words)
            or (np.isin(some, np.arange(256)).all() and some.max() > 1)
            or ("fea" in words and is_like_brightness)
        )
    else:
        may_be_noise = is_like_brightness and rows.shape[1] % _NETWORK_STEP > 0
    return "" if may_be_noise else "neighbouring values are unrelated, as pixels never are"


def _is_jagged(sample: Array) -> bool:
    """The mean of faces is smooth, unless they are tiny or were centred."""
    mean = sample.mean(axis=0)
    if len(mean) < 256 or sample.min() < 0:
        return False
    step = min(np.mean((mean[lag:] - mean[:-lag]) ** 2) for lag in (1, 3))
    return bool(step > _JAGGED * mean.var())


def _neighbour_likeness(sample: Array) -> float:
    """How much more a column correlates with the next (of its colour) than with far ones."""
    if len(sample) < 3:
        return 1.0
    centred = sample - sample.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0) + 1e-30
    next_one, same_color, far = (
        float(np.vdot(centred, np.roll(centred, lag, axis=1))) / sample.shape[1]
        for lag in (1, 3, round(0.38 * sample.shape[1]))
    )
    return float(max(next_one, same_color) - far)
