"""A maze drawn in a PNG, with dark pixels for walls."""

from io import BytesIO

import numpy as np
from PIL import Image, PngImagePlugin

from ..maze import MAX_SIDE, MazeError
from .lines import Reading

SHADE = 48  # how far, out of 255, a pixel may be from the usual wall or the usual floor


def read_png(data: bytes) -> Reading:
    """Read one cell from each pixel, or from each square of pixels."""
    pixels = _pixels(data)
    dark = np.asarray(pixels.convert("L")) < 128
    for side in (dark, ~dark):
        for channel in map(np.asarray, pixels.split() if side.any() else ()):
            usual = int(np.median(channel[side]))
            if (odd := side & (abs(channel.astype(np.int16) - usual) > SHADE)).any():
                y, x = divmod(int(odd.argmax()), pixels.width)
                raise MazeError(
                    f"The pixel at x={x}, y={y} is neither the wall's color nor the floor's. "
                    "A photograph, a scan or a picture with marks on it cannot be read: "
                    "use two flat colors, dark for walls."
                )
    changes_down = np.flatnonzero((dark[1:] != dark[:-1]).any(axis=1)) + 1
    changes_across = np.flatnonzero((dark[:, 1:] != dark[:, :-1]).any(axis=0)) + 1
    changes = [*changes_down, *changes_across]
    size = np.gcd.reduce([*changes, *dark.shape]) if changes else 1
    return Reading(dark[::size, ::size].astype(np.int8), [], [])


def _pixels(data: bytes) -> Image.Image:
    """The picture in RGB, laid on white paper."""
    try:
        image: Image.Image = PngImagePlugin.PngImageFile(BytesIO(data))  # reads only the header
        if max(image.size) <= MAX_SIDE:
            if image.mode.startswith("I"):  # 16 bits of gray
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            paper = Image.new("RGBA", image.size, "white")
            return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    except (OSError, SyntaxError, ValueError) as error:
        raise MazeError(f"This PNG is damaged or cut short ({error}).") from None
    raise MazeError(
        f"A picture of {image.width} by {image.height} pixels is too large. "
        f"The limit is {MAX_SIDE} by {MAX_SIDE}."
    )
