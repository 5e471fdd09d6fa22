"""Texts on which pattern matchers tend to slow down."""

import base64
import random
import re
from collections.abc import Sequence
from string import ascii_lowercase

from common.programs import ROOT

# Letter for letter, so that about as many look like Latin ones as in Russian.
TO_CYRILLIC = str.maketrans(ascii_lowercase, "абцдефгхийклмнопщрстувшжыз")


def english(characters: int) -> str:
    """The words of the manual, in a random order."""
    manual = "".join(page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs").rglob("*.md")))
    words = re.findall(r"(?<= )[a-z]+[,.]?(?= )", manual)
    return " ".join(random.Random(0).choices(words, k=characters // 3))[:characters]


def hard_texts(words: Sequence[str], size: int) -> dict[str, str]:
    """Each kind of text, of `size` bytes. `words` are the literals of the rules."""
    chooser = random.Random(0)
    latin = [word for word in words if word.isascii()]
    chinese = [word for word in words if not word.isascii()] + list("的一是了我不人在，。") * 50
    runs = "".join(character * (size // 4) for character in ' "`')
    texts = {
        "runs of one sign, and base64": runs + base64.b64encode(chooser.randbytes(size // 4)).decode(),
        "the rules' own words": " ".join(chooser.choices(latin, k=size // 4)),
        "Chinese": "".join(chooser.choices(chinese, k=size // 3)),
        "Cyrillic": english(size).translate(TO_CYRILLIC),
    }
    return {kind: text.encode()[:size].decode(errors="ignore") for kind, text in texts.items()}
