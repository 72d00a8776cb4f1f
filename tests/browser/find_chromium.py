"""For `make test`: install Playwright's Chromium unless the machine has one."""

import subprocess
import sys

from tests.browser.driver import installed_chromium

if not installed_chromium():
    subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
