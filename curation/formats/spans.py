import re


def locate(text: str, words: str, start: int) -> tuple[int, int] | None:
    """Where the text has these words, in code points, given an offset that may count UTF-16 units instead.

    Failing both, it is the nearest place, whatever the white space: tools also differ in how they count line ends.
    """
    if not words.strip():
        return None
    if not text.startswith(words, start):
        start = len(text[:start].encode("utf-16-le")[: 2 * start].decode("utf-16-le", "ignore"))
    if start >= 0 and text.startswith(words, start):
        return start, start + len(words)
    places = re.finditer(r"\s+".join(map(re.escape, words.split())), text)
    return min((place.span() for place in places), key=lambda span: abs(span[0] - start), default=None)
