"""Check an installed `coi`: from an empty folder, its demo must sign a visitor in and serve every section.

usage: python3 scripts/check_demo.py PATH_TO_COI
"""

import os
import re
import subprocess
import sys
from tempfile import TemporaryDirectory
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener


def check(link: str) -> None:
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    home = browser.open(link, timeout=30).read().decode()
    if "Sign out" not in home:
        sys.exit("The demo's link did not sign us in.")
    paths = set(re.findall(r'(?:href|src)="(/[^"#]*)', home))
    for path in sorted(paths):
        print(browser.open(urljoin(link, path), timeout=30).status, path)


def main(coi: str) -> None:
    with TemporaryDirectory() as folder:
        environment = os.environ | {"COI_DATA_DIR": folder, "PYTHONPATH": ""}
        command = [coi, "demo", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as demo:
            try:
                links = (line.strip() for line in demo.stdout or () if "http://" in line)
                check(next(links, None) or sys.exit("The demo ended without printing a link."))
            finally:
                demo.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
