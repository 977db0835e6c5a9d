import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    """The page's blocks in that language, as one program."""
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE))


def examples(name, language, system):
    """The same, aimed at the test's own server."""
    program = blocks(name, language)
    web = f"127.0.0.1:{system.server.web_port}"
    return program.replace("127.0.0.1:7400", system.address).replace("127.0.0.1:7500", web)


def rows(name, heading):
    """The cells of each row of the tables under a heading, without their heads."""
    section = page(name).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    lines = re.sub(r".*\n\| ---.*\n", "", section).splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|")]
