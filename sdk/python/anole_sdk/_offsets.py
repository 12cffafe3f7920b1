"""Converts between Python's indexes into a string and the contract's byte offsets."""

import bisect
import itertools
import operator
import re

# A conversion encodes at most this many characters, however long the text is.
STRIDE = 256


def utf8(text: str) -> bytes:
    """Encodes a text. A lone surrogate becomes U+FFFD, so that indexes stay valid."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub(r"[\ud800-\udfff]", "\ufffd", text).encode()


class Offsets:
    """The positions in one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        strides = range(0, len(text), STRIDE)
        sizes = (len(utf8(text[at : at + STRIDE])) for at in strides)
        self.stride_offsets = list(itertools.accumulate(sizes, initial=0))

    def to_bytes(self, index: int) -> int:
        index = operator.index(index)
        if not 0 <= index <= len(self.text):
            raise IndexError(
                f"the offset {index} is outside a text of {len(self.text)} characters: "
                "count as a slice of the string does, not in bytes"
            )
        stride = index // STRIDE
        rest = self.text[stride * STRIDE : index]
        return self.stride_offsets[stride] + len(utf8(rest))

    def to_index(self, offset: int) -> int:
        stride = bisect.bisect_right(self.stride_offsets, offset) - 1
        start = min(stride * STRIDE, len(self.text))
        encoded = utf8(self.text[start : start + STRIDE])
        rest = encoded[: offset - self.stride_offsets[stride]]
        return start + len(rest.decode())
