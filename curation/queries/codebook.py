"""The codebook as it stands, and as it stood."""

from curation.models import Code


def surviving_codes() -> dict[int, Code]:
    """The code that each stored id is read as: itself, or the last of those that it was merged into."""
    codes = Code.objects.in_bulk()

    def survivor(code: Code) -> Code:
        return survivor(codes[code.merged_into_id]) if code.merged_into_id else code

    return {pk: survivor(code) for pk, code in codes.items()}


def surviving_ids() -> dict[int, int]:
    return {pk: code.pk for pk, code in surviving_codes().items()}
