"""The chart, applied to a real kube-apiserver on etcd, under the restricted pod security level. No pod is run."""

import secrets
import ssl
import subprocess
from contextlib import ExitStack, suppress

import httpx
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from testkit.servers import free_port, wait_until
from tests.deploy.files import program
from tests.deploy.test_chart import EVERYTHING, objects
from tests.web.certificates import self_signed

_OF_OTHER_PROJECTS = ("HTTPRoute", "ServiceMonitor", "PrometheusRule")
_RESTRICTED = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    tls = self_signed(folder)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    signing = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (folder / "accounts.key").write_bytes(signing)
    store, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    etcd = f"""--data-dir=etcd --unsafe-no-fsync --listen-client-urls={store} --advertise-client-urls={store}
        --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"""
    server = f"""--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
        --endpoint-reconciler-type=none --tls-cert-file={tls["certificate"]} --tls-private-key-file={tls["key"]}
        --token-auth-file=tokens.csv --service-account-issuer=tests --service-account-key-file=accounts.key
        --service-account-signing-key-file=accounts.key --service-cluster-ip-range=10.0.0.0/24"""
    with ExitStack() as ending:
        log = ending.enter_context((folder / "log").open("wb"))
        for name, options in (("etcd", etcd), ("kube-apiserver", server)):
            process = subprocess.Popen([program(name), *options.split()], cwd=folder, stdout=log, stderr=log)
            ending.enter_context(process)
            ending.callback(process.kill)
        trust = ssl.create_default_context(cafile=tls["certificate"])
        headers = {"authorization": f"Bearer {token}"}
        client = httpx.Client(
            base_url=f"https://localhost:{port}", verify=trust, headers=headers, trust_env=False, timeout=30
        )

        ending.enter_context(client)

        def is_ready():
            assert process.poll() is None, (folder / "log").read_text()[-3000:]
            with suppress(httpx.TransportError):
                return client.get("/readyz").is_success

        wait_until(is_ready, "kube-apiserver", 120)
        yield client


def create(cluster, namespace, made):
    """Gives what the server has against it."""
    group = "api" if made["apiVersion"] == "v1" else "apis"
    plural = made["kind"].lower().replace("policy", "policie") + "s"
    place = f"namespaces/{namespace}/" if namespace else ""
    answer = cluster.post(f"/{group}/{made['apiVersion']}/{place}{plural}?fieldValidation=Strict", json=made)
    return answer.headers.get("warning", "") if answer.is_success else answer.json()["message"]


def named(kind, name, **metadata):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, **metadata}}


@pytest.mark.parametrize(("namespace", "values"), [("defaults", ()), ("everything", EVERYTHING)])
def test_every_object_and_its_pods_are_admitted_with_no_warning(cluster, namespace, values):
    assert not create(cluster, "", named("Namespace", namespace, labels=_RESTRICTED))
    assert not create(cluster, namespace, named("ServiceAccount", "default"))  # no controller runs to make it
    for (kind, name), made in objects(*values).items():
        if kind not in _OF_OTHER_PROJECTS:
            assert not create(cluster, namespace, made)
        if kind in ("Deployment", "Job"):
            pod = made["spec"]["template"]["spec"]
            assert not create(cluster, namespace, named("Pod", name) | {"spec": pod})
    as_root = named("Pod", "root") | {"spec": pod | {"securityContext": {"runAsUser": 0}}}
    assert "violates PodSecurity" in create(cluster, namespace, as_root)
