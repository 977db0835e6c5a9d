"""The report's figures, and that an export's text stays text wherever it is shown."""

import csv
import html
import json
import re
import subprocess
from pathlib import Path

import tapete_audit
from tapete_audit import audit, findings
from tapete_audit.report import rows
from tapete_audit.report.checklist import CHECKS
from tapete_audit.report.csv_report import write_csv
from tapete_audit.report.html_report import html_of
from testkit.export_writer import KEYS
from testkit.servers import chromium_program
from testkit.simulated_deployment import GRANT, seed_of
from testkit.simulated_log import SimulatedLog
from tests.audit.forger import Forgery
from tests.audit.histories import FOUR, HOSTILE, hostile_export
from tests.witnesses import witnessed


def test_the_figures_of_a_worked_period(deployment, tmp_path):
    assert deployment.play("brisca", FOUR).last.data["winners"] == [0, 2]
    deployment.deliver(deployment.void(deployment.start(deployment.open("brisca", FOUR))))
    never_ready = deployment.open("brisca", FOUR)
    for seat in range(3):
        never_ready.append(deployment.now, "ready", seat, seed_of(never_ready.table, FOUR[seat]).hex())
    deployment.now = never_ready.deadline
    deployment.deliver(deployment.void(never_ready, "house", "not_ready"))
    for amount in (250, 50, -70):
        deployment.credit("ben", amount, by="olga")
    report = audit(deployment.export(tmp_path), KEYS)

    assert report.findings == []
    assert report.games == [rows.GameTotal("brisca", 3, report.moves, stakes=1200, prizes=1180, rake=20)]
    assert report.voids == [
        rows.Voids("olga", "a complaint", 1, 400),
        rows.Voids("house", "not_ready", 1, 400),
    ]
    assert report.withheld_seeds == [rows.WithheldSeeds("dee", 1)]
    assert report.adjustments == [
        rows.Adjustments("olga", "credit", 2, 300),
        rows.Adjustments("olga", "debit", 1, -70),
    ]
    assert sorted((pair.loser, pair.winner, pair.coins) for pair in report.pairs) == [
        (loser, winner, 45) for loser in ("ben", "dee") for winner in ("ana", "cai")
    ]
    issued = 4 * GRANT + 230
    assert report.coin_flow[-1] == rows.CoinFlow("closing", 22, players=issued - 20, rake=20, issued=-issued)


def test_a_raised_jackpot_call_is_in_plain_sight(honest):
    terms = audit(honest.folder).terms
    assert rows.Terms("bingo60", 10, "rake 5%, jackpot share 2%, jackpot_call 60", 1) in terms


def test_findings_past_the_limit_are_counted(honest, tmp_path, monkeypatch):
    monkeypatch.setattr(findings, "MOST_FINDINGS", 2)
    forgery = Forgery(honest.folder, tmp_path)
    forgery.ledger += [{"type": "memo"}] * 5
    report = audit(forgery.write())
    assert (len(report.findings), report.findings_left_out, report.verdict) == (2, 3, "5 findings")
    assert {check.result for check in report.checks} == {"failed", "unknown", "not made"}


def test_every_code_is_on_the_auditing_page_and_belongs_to_a_check():
    libs = Path(tapete_audit.__file__).parents[1]
    source = "".join(
        path.read_text() for name in ("audit", "log") for path in libs.glob(f"tapete_{name}/**/*.py")
    )
    used = set(re.findall(r'(?:LogFault|\.add|\.add_difference|\.report)\(\s*"(\w+)"', source))
    page = (libs.parent / "docs/auditing.md").read_text(encoding="utf-8")
    assert len(used) > 25
    assert {code for code in used if f"`{code}`" not in page} == set()
    assert used - {code for check in CHECKS for code in check.codes.split()} == set()


def test_no_cell_of_the_csv_is_a_formula(deployment, tmp_path):
    write_csv(audit(hostile_export(deployment, tmp_path / "export")), tmp_path / "csv")
    tables = {}
    for path in (tmp_path / "csv").iterdir():
        with path.open(encoding="utf-8-sig", newline="") as file:
            tables[path.stem] = list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))
    texts = [cell for table in tables.values() for row in table for cell in row if isinstance(cell, str)]
    assert not [
        text for text in texts if text.lstrip().startswith(("=", "+", "-", "@")) or not text.isprintable()
    ]
    assert tables["adjustments"][0] == ["by", "kind", "count", "coins"]
    assert ["'=1+1", "debit", 1, -5] in tables["adjustments"]


PROBE = """<!doctype html><iframe src="report.html" width="1000" height="800"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const cutOffOnPaper = () => {
    document.querySelector("iframe").width = 703;  // A4, less its margins
    for (const rule of page.styleSheets[0].cssRules) if (rule.conditionText === "print") rule.media.mediaText = "all";
    return all("html, td").filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className);
  };
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    tags: [...new Set(all("body *").map((each) => each.localName))],
    links: all("[src], [href], [onerror]").length,
    voids: all("#voids td").map((cell) => cell.textContent),
    findings: all("#findings article b").map((code) => code.textContent),
    chartWidths: all("#pools polyline").map((line) => line.getBoundingClientRect().width),
    banner: frames[0].getComputedStyle(page.querySelector("header")).backgroundColor,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    cutOffOnPaper: cutOffOnPaper(),
  });
};
</script>"""


def in_chromium(folder):
    (folder / "probe.html").write_text(PROBE)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files", "--dump-dom"]
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [
        chromium_program(),
        *flags,
        *offline,
        f"--user-data-dir={folder / 'profile'}",
        (folder / "probe.html").as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.S)[1]))


def test_the_page_in_a_browser(deployment, tmp_path):
    export = (log := SimulatedLog()).add_period(hostile_export(deployment, tmp_path / "export"))
    report = audit(export, **witnessed(tmp_path, (log.checkpoint(), deployment.now)))
    (tmp_path / "report.html").write_text(html_of(report), encoding="utf-8")
    page = in_chromium(tmp_path)
    assert (page["title"], page["findings"]) == ("Tapete audit: 1 finding", ["no_such_match"])
    assert page["banner"] == "rgb(140, 33, 24)"
    assert not {"script", "img", "marquee"} & set(page["tags"])
    assert page["links"] == page["overflow"] == 0
    assert page["cutOffOnPaper"] == []
    assert page["voids"][1] == HOSTILE.replace("\x1b", r"\x1b").replace("\n", r"\n").replace(
        "\u202e", r"\u202e"
    )
    assert min(page["chartWidths"]) > 200
