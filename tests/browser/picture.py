"""Takes the manual's picture of the report. Usage: python -m browser.picture FILE"""

import sys
from pathlib import Path

import reports

from .chromium import browser

END_OF_PICTURE = "Math.ceil(document.querySelector('#differences').getBoundingClientRect().bottom) + 20"

if __name__ == "__main__":
    with browser() as tab:
        tab.show(reports.page(reports.small_plan(), check_mode=True), width=1100)
        Path(sys.argv[1]).write_bytes(tab.png(tab.evaluate(END_OF_PICTURE)))
