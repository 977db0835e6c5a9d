"""The deployment's files, and the programs that read them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from testkit.servers import NotInstalled

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/helm/tapete"
_CONDA = 'PATH="$(tools/scripts/conda_tool.sh docker-compose kubernetes-helm traefik=3.0.0):$PATH"'
_HOW_TO_GET = {
    "micromamba": "it fetches programs from conda-forge.",
    **dict.fromkeys(["prometheus", "promtool"], "apt-get install prometheus"),
    **dict.fromkeys(
        ["etcd", "kube-apiserver"], 'PATH="$(tools/scripts/conda_tool.sh etcd kubernetes-server):$PATH"'
    ),
}


def program(name):
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return found
    raise NotInstalled(f"{name} is not installed: {_HOW_TO_GET.get(name, _CONDA)}")


def require_sound_traefik():
    if re.search(r"go1\.26\.[0-4]\b", output_of(program("traefik"), "version")):
        raise NotInstalled(f"This build of Traefik holds back the end of a stream. Use another: {_CONDA}")


def installed(name):
    """A command of this virtual environment."""
    return Path(sys.executable).with_name(name)


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compose_services():
    """As compose itself reads them, with every default."""
    reading = [program("docker-compose"), "--env-file", os.devnull, "--profile", "admin", "config"]
    return json.loads(output_of(*reading, "--format", "json", cwd=ROOT, env={"USER": "ana"}))["services"]


def image_stages():
    """For each stage of the Dockerfile, its instructions and their arguments."""
    stages = []
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        verb, _, rest = line.partition(" ")
        if verb == "FROM":
            stages.append([])
        elif stages and verb.isupper():
            stages[-1].append((verb, rest))
    return stages


def image_settings():
    return dict(re.findall(r"(TAPETE_\w+)=(\S+)", dict(image_stages()[-1])["ENV"]))


def alerts():
    return yaml.safe_load((CHART / "monitoring/alerts.yml").read_text())["groups"][0]["rules"]


def dashboard_queries():
    panels = json.loads((CHART / "monitoring/dashboard.json").read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel.get("targets", [])]
