"""What PostgreSQL cannot store: a NUL, or half a character. The embedded database is kept free of them too."""

import re
from typing import Any

NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    """Text, or JSON's values, with "�" for each. It is for what cannot be refused, such as a draft."""
    if isinstance(value, str):
        return NOT_TEXT.sub("\ufffd", value)
    if isinstance(value, list):
        return list(map(storable, value))
    if isinstance(value, dict):
        return {storable(key): storable(each) for key, each in value.items()}
    return value
