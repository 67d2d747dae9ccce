"""From a picture to ink."""

import numpy as np
from PIL import Image, ImageOps

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike


def clean_ink(path: PathLike) -> np.ndarray:
    """Ink from 0 to 1 on a ground of 0, from a picture with an even background."""
    try:
        with Image.open(path) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise BadFile(f"Cannot read {path} as a picture: {error}.") from error
    grey = np.asarray(
        Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L")
    )
    contrast = np.abs(grey - np.median(grey)).astype(np.float32) / 255
    return np.where(contrast > max(0.1, contrast.max() / 5), contrast, 0)
