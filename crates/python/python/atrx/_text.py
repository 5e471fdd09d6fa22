"""Text that Rust can hold."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Replaces each surrogate with one U+FFFD, so that indices stay as they were."""
    if not isinstance(text, str):
        raise TypeError(f"expected str, not {type(text).__name__}")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
