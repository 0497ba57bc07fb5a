NAME_CHARACTERS = 1_000
STATEMENT_CHARACTERS = 1_000_000
# Room for an article's full text.
CELL_CHARACTERS = 10_000_000
IDENTIFIER_CHARACTERS = 255
# Room for an identifier made from an article's identifier and an author's name.
AUTHOR_IDENTIFIER_CHARACTERS = 1_300
CODER_CHARACTERS = 150
AUTHORS_PER_ARTICLE = 10_000
REQUIRED_CODINGS = 20
RELATIONS_PER_CODING = 50_000
CHOICES_PER_QUESTION = 500
NOTE_CHARACTERS = 5_000
H_INDEX = 999
TERM_ROWS = 1_000_000
KIND_CHARACTERS = 100
SHEET_CELLS = 50_000_000
# One article's XML is held as a tree, at some 200 bytes a tag.
RECORD_BYTES = 50_000_000
RECORD_TAGS = 1_000_000
UPLOAD_BYTES = 500_000_000
UNPACKED_BYTES = 5_000_000_000


def too_long(text: str, limit: int, what: str) -> str:
    return f"this has {len(text):,} characters, and the limit for {what} is {limit:,}."
