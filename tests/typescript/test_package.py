"""What `npm pack` gives, installed in a new project, with the examples of docs/typescript.md as its program."""

import re

from tests.docs.pages import ROOT, blocks, rows

STRICTLY = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", ""]


def test_the_pages_examples_type_check_and_run_in_a_new_project(run, server, tmp_path):
    # Its script would build again, under the tests that are using the build.
    packed = run("npm", "pack", "--silent", "--ignore-scripts", ROOT / "libs/typescript", cwd=tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--prefer-offline", "--no-audit", f"./{packed.strip()}", cwd=tmp_path)

    program = blocks("typescript.md", "ts").replace("ws://127.0.0.1:7500", server.socket_address)
    listed = ", ".join(
        f"sdk.{name}" for _, names in rows("typescript.md", "Functions") for name in re.findall(r"\w+", names)
    )
    program += f'import * as sdk from "@tapete/sdk";\nconst listed: Function[] = [{listed}];\n'
    mistake = (
        "// @ts-expect-error: it would pass if the package's types were lost\nnew Client('ws://a').nothing;\n"
    )
    (tmp_path / "main.ts").write_text(program + mistake)
    run(ROOT / "node_modules/.bin/tsc", *STRICTLY, "main.ts", cwd=tmp_path)

    expected = re.findall(r"console\.log\(.*; // (.*)", program)
    assert len(expected) > 5
    assert run("node", "main.js", cwd=tmp_path, NO_COLOR="1").splitlines() == expected
