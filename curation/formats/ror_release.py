"""Fetch ROR's newest release, which it publishes as a record of its community on Zenodo."""

import hashlib
import json
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from curation.errors import Refused
from curation.formats import limits

RELEASES = "https://zenodo.org/api/communities/ror-data/records?q=&sort=newest"
_PATIENCE_SECONDS = 60


def download_release(releases: str) -> tuple[str, bytes]:
    """The name and content of the newest record's zip."""
    listing = _fetch(releases)
    try:
        # ROR's guide shows two shapes: key, self and "md5:…", or filename, download and the bare digest.
        files = json.loads(listing)["hits"]["hits"][0]["files"]
        by_name = {each.get("key") or each["filename"]: each for each in files}
        name = [each for each in by_name if each.endswith(".zip")][-1]
        links, checksum = by_name[name]["links"], by_name[name]["checksum"].removeprefix("md5:")
        address = str(links.get("download") or links["self"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refused(f"{releases} lists no release. Download ROR's zip yourself, and give its path.") from error
    content = _fetch(address)
    if checksum != hashlib.md5(content, usedforsecurity=False).hexdigest():
        raise Refused(f"{name} did not arrive whole. Try again.")
    return name, content


def _fetch(address: str) -> bytes:
    try:
        if urlsplit(address).scheme not in ("http", "https"):
            raise Refused(f"{address} is not a web address.")
        with urlopen(Request(address, headers={"User-Agent": "coi-curator"}), timeout=_PATIENCE_SECONDS) as response:
            content: bytes = response.read(limits.UPLOAD_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise Refused(f"{address} could not be fetched: {getattr(error, 'reason', error)}.") from error
    if len(content) > limits.UPLOAD_BYTES:
        raise Refused(f"{address} is larger than the limit of 500 MB.")
    return content
