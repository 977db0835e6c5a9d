import re
from pathlib import Path

import yaml

from tests.deploy.files import ROOT, alerts, output_of, program

CASES = Path(__file__).with_name("alert_cases.yml")


def test_each_alert_stays_quiet_and_then_fires():
    output_of(program("promtool"), "test", "rules", CASES)
    checks = [
        check for case in yaml.safe_load(CASES.read_text())["tests"] for check in case["alert_rule_test"]
    ]
    assert {(check["alertname"], "exp_alerts" in check) for check in checks} == {
        (alert["alert"], fires) for alert in alerts() for fires in (True, False)
    }


def test_prometheus_reads_its_own_settings():
    output_of(program("promtool"), "check", "config", "--syntax-only", ROOT / "deploy/compose/prometheus.yml")


def test_each_alert_has_its_paragraph_in_the_runbook():
    explained = re.findall(r"^### (Tapete\w+)\n\n\S", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
    assert explained == [alert["alert"] for alert in alerts()]
