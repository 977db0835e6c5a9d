"""Whether a server gives out the browser client, asked without a browser."""

import re
import shutil
from urllib.request import ProxyHandler, build_opener


def fetch(address, path, **headers):
    opener = build_opener(ProxyHandler({}))
    opener.addheaders = [(name.replace("_", "-"), value) for name, value in headers.items()]
    with opener.open(address.replace("ws://", "http://") + path) as response:
        return response.headers, response.read()


def check_serves_the_client(address):
    """Where Node.js is missing, the page says how to get it."""
    headers, page = fetch(address, "/games/brisca")
    assert "default-src 'none'" in headers["content-security-policy"]
    if not shutil.which("npm"):
        assert b"Install Node.js" in page
        return
    script = re.search(r'<script type="module" crossorigin src="([^"]+)"', page.decode())[1]
    assert fetch(address, script)[0].get_content_type() == "text/javascript"
