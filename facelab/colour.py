"""Between grey pictures, (height, width), and colour ones, (height, width, 3) in RGB order."""

import numpy as np

from facelab.arrays import Array

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # ITU-R 601, as in Pillow


def is_colour(shape: tuple[int, ...]) -> bool:
    return len(shape) == 3 and shape[2] == 3


def greyed(pictures: Array) -> Array:
    """A stack of pictures in grey."""
    if not is_colour(pictures.shape[1:]):
        return pictures
    if pictures.dtype != np.uint8:
        return pictures @ _LUMA
    from PIL import Image

    strip = Image.fromarray(pictures.reshape(-1, *pictures.shape[2:]))
    return np.array(strip.convert("L")).reshape(pictures.shape[:3])


def coloured(pictures: Array) -> Array:
    """A stack of pictures with three channels."""
    return np.repeat(pictures[..., None], 3, axis=3) if pictures.ndim == 3 else pictures
