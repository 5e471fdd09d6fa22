"""Texts on which pattern matchers tend to slow down."""

import base64
import random
from collections.abc import Sequence

CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыьэюя"


def hard_texts(words: Sequence[str], size: int) -> dict[str, str]:
    """Each kind of text, of `size` bytes. `words` are the literals of the rules."""
    chooser = random.Random(0)
    latin = [word for word in words if word.isascii()]
    chinese = [word for word in words if not word.isascii()] + list("的一是了我不人在，。") * 50
    cyrillic = ["".join(chooser.choices(CYRILLIC, k=chooser.randint(2, 10))) for _ in range(5_000)]
    texts = {
        "spaces": " " * size,
        "quotes": '"' * size,
        "backticks": "`" * size,
        "base64": base64.b64encode(chooser.randbytes(size)).decode(),
        "the rules' own words": " ".join(chooser.choices(latin, k=size // 4)),
        "Chinese": "".join(chooser.choices(chinese, k=size // 3)),
        "Cyrillic": " ".join(chooser.choices(cyrillic, k=size // 5)),
    }
    return {kind: text.encode()[:size].decode(errors="ignore") for kind, text in texts.items()}
