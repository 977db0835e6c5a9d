ARG PYTHON=python:3.11.14-slim-trixie
ARG NODE=node:22.20.0-trixie-slim

FROM ${NODE} AS node

FROM ${PYTHON} AS build
# With Node.js at hand, installing the package builds the browser client too.
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
WORKDIR /src
RUN python -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.13.15
COPY . .
# Compiled now, because a read-only file system could not keep the bytecode.
RUN python -m venv --without-pip /opt/tapete \
    && /opt/uv/bin/uv pip install --python /opt/tapete --constraint constraints.txt --compile-bytecode --link-mode copy .

FROM ${PYTHON}
# pg_dump, pg_restore and psql, for `tapete admin backup` and `restore`. They suit PostgreSQL 15 to 17.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes the owner of the folder that it is mounted on.
RUN groupadd --gid 10001 tapete && useradd --uid 10001 --gid 10001 --no-create-home tapete \
    && install -d -o tapete -g tapete /data /backups /secrets/postgres /secrets/nats /secrets/grafana /secrets/service \
        /secrets/tapete /secrets/tapete/lobby /secrets/tapete/table /secrets/tapete/wallet /secrets/tapete/jackpot
COPY --from=build /opt/tapete /opt/tapete
ENV PATH=/opt/tapete/bin:$PATH TAPETE_HOST=0.0.0.0 TAPETE_DATA=/data
USER 10001:10001
WORKDIR /data
EXPOSE 7400 7500 7600
ENTRYPOINT ["tapete"]
CMD ["up"]
