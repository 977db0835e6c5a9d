"""Reading the setting `database_url`."""

import re
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import make_conninfo
from sqlalchemy import exc, make_url

from tapete_runtime.config.errors import SetupError

_SEVERAL_HOSTS = re.compile(r"([^/]*//(?:[^:/]*(?::[^@]*)?@)?+)([^/?]*,[^/?]*)(.*)")
_AT_IN_PASSWORD = re.compile(r"[^/]*//[^:/]*:[^@]*@([^/?]*@|[^=]*@[^=]*/)")
"""What follows it would be taken for the host, and sent to a name server."""
_HOST_AND_PORT = re.compile(r"(?:\[(.+)\]|([^:]+))(?::(\d+))?")


def parameters_of(url: str) -> dict[str, str]:
    """As libpq takes them. With several hosts, `host` and `port` are lists with commas, of the same length.

    SQLAlchemy reads all but the hosts, since it allows more in a password than libpq does.
    """
    several = _SEVERAL_HOSTS.fullmatch(url)
    try:
        parsed = make_url(several[1] + several[3] if several else url)
        given = parsed.translate_connect_args(username="user", database="dbname")
        parameters = {name: str(value) for name, value in given.items()}
        parameters |= {name: ",".join(values) for name, values in parsed.normalized_query.items()}
        if several:
            parameters.setdefault("host", several[2])
        if "," in parameters.get("host", "") or parameters.get("host", "").count(":") == 1:
            parameters |= _hosts_and_ports(parameters["host"].split(","), parameters.get("port", ""))
        if _AT_IN_PASSWORD.match(url):
            raise ValueError
        make_conninfo(**parameters)
    except (ValueError, exc.ArgumentError, psycopg.Error):  # their messages can quote the password
        raise SetupError(
            "The setting database_url is wrong: it must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
            " with commas between several hosts, and only libpq's options after a `?`."
            " Write an @ in the password as %40."
        ) from None
    return parameters


def url_of(parameters: dict[str, str]) -> str:
    """The reverse of `parameters_of`, for those with a user, a password and a database."""
    options = dict(parameters)
    user, password, database = (quote(options.pop(name), safe="") for name in ("user", "password", "dbname"))
    places = []
    if options.get("host") and "/" not in options["host"]:  # a socket's folder stays among the options
        for each in hosts_in(options):
            host = f"[{each['host']}]" if ":" in each["host"] else each["host"]
            places.append(f"{host}:{each['port']}" if each.get("port") else host)
        options = {name: value for name, value in options.items() if name not in ("host", "port")}
    query = urlencode(options, quote_via=quote)
    return f"postgresql://{user}:{password}@{','.join(places)}/{database}?{query}".removesuffix("?")


def hosts_in(parameters: dict[str, str]) -> list[dict[str, str]]:
    """The parameters of each host alone."""
    count = parameters.get("host", "").count(",") + 1
    lists = {name: parameters[name].split(",") for name in ("host", "hostaddr", "port") if name in parameters}
    return [
        parameters | {name: values[place] for name, values in lists.items() if len(values) == count}
        for place in range(count)
    ]


def _hosts_and_ports(listed: list[str], ports: str) -> dict[str, str]:
    usual = ports.split(",") if "," in ports else [ports or "5432"] * len(listed)
    pairs = []
    for each, port in zip(listed, usual, strict=True):
        if found := _HOST_AND_PORT.fullmatch(each.strip()):
            pairs.append((found[1] or found[2], found[3] or port))
        elif each.count(":") > 1:  # IPv6, as it is written after `host=`
            pairs.append((each, port))
        else:
            raise ValueError(each)
    return {"host": ",".join(host for host, _ in pairs), "port": ",".join(port for _, port in pairs)}
