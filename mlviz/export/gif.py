"""The frames that the player drew, joined into a GIF."""

import base64
from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from mlviz.errors import InputError

MOST_FRAMES, MOST_PIXELS = 60, 2_500_000
_WHOLE_RUN_MS, _LAST_FRAME_MS = 12_000, 3_000


def gif(frames: Sequence[str]) -> bytes:
    """`frames` are PNG data URLs."""
    if not 0 < len(frames) <= MOST_FRAMES:
        raise InputError(f"A GIF takes from 1 to {MOST_FRAMES} frames.")
    first, *others = map(_frame, frames)
    durations = [min(1500, _WHOLE_RUN_MS // len(frames))] * len(others) + [_LAST_FRAME_MS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return file.getvalue()


def _frame(url: str) -> Image.Image:
    try:
        image = Image.open(BytesIO(base64.b64decode(url.partition(",")[2])), formats=["PNG"])
        if image.width * image.height > MOST_PIXELS:
            raise ValueError
        return image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError("A frame of the GIF is damaged or too large.") from None
