"""The Helm chart, as far as it can be checked with no cluster."""

import functools
import subprocess

import pytest
import yaml

from tapete_rpc.socket_client import socket_path
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.config.sources import load_settings
from tapete_runtime.health import LIVENESS
from tests.deploy.files import CHART, ROOT, alerts, image_settings, installed, output_of, program

EVERYTHING = (
    "--set=tls.secretName=certificate,monitoring.enabled=true,route.enabled=true,route.parentRefs[0].name=public",
    f"--set-file=settings={ROOT / 'deploy/compose/tapete.toml'}",
    "--set=authority.configMapName=private-ca,services.wallet.secretName=wallet,admin.replicas=1",
    '--set-json=extraEnv=[{"name": "TZ", "value": "UTC"}]',
    '--set-json=services.lobby.extraEnv=[{"name": "TAPETE_LOG_LEVEL", "value": "debug"}]',
    '--set-json=extraVolumes=[{"name": "words", "configMap": {"name": "words"}}]',
    '--set-json=extraVolumeMounts=[{"name": "words", "mountPath": "/words"}]',
)


@functools.cache
def rendered(*values):
    return output_of(program("helm"), "template", "tapete", CHART, *values)


@functools.cache
def objects(*values):
    return {
        (each["kind"], each["metadata"]["name"]): each
        for each in yaml.safe_load_all(rendered(*values))
        if each
    }


@pytest.mark.parametrize(("values", "custom"), [((), 0), (EVERYTHING, 3)], ids=["defaults", "everything"])
def test_it_lints_and_its_objects_are_valid(tmp_path, values, custom):
    output_of(program("helm"), "lint", "--strict", CHART, *values)
    (tmp_path / "all.yaml").write_text(rendered(*values))
    said = output_of(installed("kubernetes-validate"), "--strict", tmp_path / "all.yaml")
    assert said.count("Couldn't find schema") == custom  # the route, the monitor and the rules


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("services.table.replica=3", "replica"),
        ("route.enabled=true", "parentRefs"),
        ("services.table.replicas=9", "maxReplicas"),
        ("authority.secretName=a,authority.configMapName=b", "not both"),
    ],
)
def test_a_wrong_value_is_refused_by_name(value, said):
    done = subprocess.run(
        [program("helm"), "template", CHART, f"--set={value}"], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert said in done.stderr


def test_it_needs_none_of_the_values_that_the_first_release_lacked():
    """`helm upgrade --reuse-values` takes no defaults from the new chart."""
    tls = "--set=tls.secretName=certificate"
    newer = "authority extraEnv extraVolumes extraVolumeMounts tls.grpcAppProtocol services.lobby.secretName"
    assert rendered(tls, *(f"--set={name}=null" for name in newer.split())) == rendered(tls)


@pytest.mark.parametrize("service", SERVICES)
def test_a_pod_gets_settings_that_load_and_that_fit_its_ports_and_peers(service, tmp_path, monkeypatch):
    made = objects(*EVERYTHING)
    pod = made["Deployment", f"tapete-{service}"]["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    given = {"DATABASE_URL": "postgresql://db/x", "NATS_URL": "nats://bus", "ADVERTISE": "10.0.0.7"}
    own = {each["name"]: each.get("value") or given[each["name"][7:]] for each in container["env"]}
    for name, value in (image_settings() | own).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "tapete.toml").write_text(made["ConfigMap", "tapete"]["data"]["tapete.toml"])
    settings = load_settings(tmp_path / "tapete.toml")

    assert (pod["enableServiceLinks"], settings.host, settings.advertise) == (False, "0.0.0.0", "10.0.0.7")
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    assert ports == {"grpc": settings.port, "web": settings.web.port, "metrics": settings.metrics_port}
    mounted = {mount["mountPath"] for mount in container["volumeMounts"]}
    assert {str(path.parent) for path in (settings.keys, settings.tls.key, settings.tls.authority)} <= mounted
    name, port = settings.address_of(service).split(":")
    peers = made["Service", name]["spec"]
    assert (peers["clusterIP"], int(port)) == ("None", settings.port)
    assert peers["selector"] == made["Deployment", f"tapete-{service}"]["spec"]["selector"]["matchLabels"]


@pytest.mark.parametrize(
    ("path", "headers", "backend"),
    [
        ("/tapete.v1.TableService/Play", {"content-type": "application/grpc"}, ("table", 7400)),
        ("/tapete.v1.TableService/Move", {"content-type": "application/grpc-web+proto"}, ("table", 7500)),
        (socket_path("tapete.v1.TableService"), {"upgrade": "websocket"}, ("table", 7500)),
        (socket_path("tapete.v1.LobbyService"), {"upgrade": "websocket"}, ("lobby", 7500)),
        ("/tapete.v1.PublicLogService/GetProof", {"content-type": "application/grpc"}, ("table", 7400)),
        ("/tapete.v1.PublicLogService/GetProof", {"content-type": "application/json"}, ("table", 7500)),
        ("/log/tile/0/000", {}, ("table", 7500)),
        ("/tapete.v1.WalletService/GetBalance", {}, ("wallet", 7500)),
        ("/tapete.v1.AccountService/GetAccount", {"content-type": "application/grpc+proto"}, ("lobby", 7400)),
        ("/tapete.v1.LobbyService/Join", {"content-type": "application/connect+json"}, ("lobby", 7500)),
        (
            "/tapete.v1.OperationsService/ListChanges",
            {"content-type": "application/grpc", "tapete-service": "jackpot"},
            ("jackpot", 7400),
        ),
    ],
)
def test_the_route_picks_a_backend_by_the_gateway_apis_precedence(path, headers, backend):
    """The longest path, then the most headers, then the first rule."""
    fitting = [
        (-len(prefix), -len(match.get("headers", [])), place, rule["backendRefs"][0])
        for place, rule in enumerate(objects(*EVERYTHING)["HTTPRoute", "tapete"]["spec"]["rules"])
        for match in rule["matches"]
        if path.startswith(prefix := match.get("path", {"value": "/"})["value"])
        and all(headers.get(header["name"]) == header["value"] for header in match.get("headers", []))
    ]
    assert min(fitting)[-1] == {"name": f"tapete-{backend[0]}", "port": backend[1]}


def test_each_pod_gets_its_own_secret_and_what_the_operator_adds():
    made = objects(*EVERYTHING)
    for kind, name in [("Job", "migrate"), *(("Deployment", name) for name in ("admin", *SERVICES))]:
        pod = made[kind, f"tapete-{name}"]["spec"]["template"]["spec"]
        volumes, (container,) = {each["name"]: each for each in pod["volumes"]}, pod["containers"]
        variables = {each["name"]: each.get("value") or each["valueFrom"] for each in container["env"]}
        named = {variables[f"TAPETE_{each}_URL"]["secretKeyRef"]["name"] for each in ("DATABASE", "NATS")}
        assert (
            named == {volumes["keys"]["secret"]["secretName"]} == {"wallet" if name == "wallet" else "tapete"}
        )
        assert (
            {mount["name"] for mount in container["volumeMounts"]} == volumes.keys() > {"words", "authority"}
        )
        assert (variables["TZ"], "TAPETE_LOG_LEVEL" in variables) == ("UTC", name == "lobby")
        trusting = {variables[each] for each in ("SSL_CERT_FILE", "PGSSLROOTCERT", "TAPETE_TLS__AUTHORITY")}
        assert trusting == {"/authority/ca.crt"}
    protocols = [port["appProtocol"] for port in made["Service", "tapete-table"]["spec"]["ports"]]
    assert protocols == ["kubernetes.io/h2c", "https"]


def test_table_replicas_may_reach_each_others_grpc_and_web_ports():
    pod = objects()["Deployment", "tapete-table"]["spec"]["template"]
    ports = {port["name"]: port["containerPort"] for port in pod["spec"]["containers"][0]["ports"]}
    allowed = {
        port["port"]
        for rule in objects()["NetworkPolicy", "tapete"]["spec"]["ingress"]
        for peer in rule["from"]
        if "podSelector" in peer
        and peer["podSelector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
        for port in rule["ports"]
    }
    assert allowed == {ports["grpc"], ports["web"]}


def test_the_cluster_gets_the_alerts_that_are_tested():
    assert objects(*EVERYTHING)["PrometheusRule", "tapete"]["spec"]["groups"][0]["rules"] == alerts()


def test_no_probe_depends_on_the_database():
    for service in SERVICES:
        (container,) = objects()["Deployment", f"tapete-{service}"]["spec"]["template"]["spec"]["containers"]
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert container[probe]["grpc"] == {"port": 7400, "service": LIVENESS}
