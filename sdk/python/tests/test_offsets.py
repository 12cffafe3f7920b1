import random
import unittest

from anole_sdk._offsets import STRIDE, Offsets, utf8


class OffsetsTest(unittest.TestCase):
    def test_agrees_with_encoding_the_whole_prefix(self) -> None:
        chance = random.Random(1)
        for length in [0, 1, STRIDE - 1, STRIDE, STRIDE + 1, 2 * STRIDE, 1000]:
            text = "".join(chance.choices("a\né売🦎", k=length))
            offsets = Offsets(text)
            for index in range(length + 1):
                offset = len(text[:index].encode())
                self.assertEqual(offsets.to_bytes(index), offset)
                self.assertEqual(offsets.to_index(offset), index)

    def test_half_a_surrogate_pair_moves_nothing(self) -> None:
        text = b"a\xffb".decode(errors="surrogateescape")
        self.assertEqual(utf8(text)[Offsets(text).to_bytes(2) :], b"b")
