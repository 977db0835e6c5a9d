# A monitored deployment on one machine: docker compose up --build --detach. See docs/deploying.md.
name: tapete

x-locked: &locked
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-image: &image
  <<: *locked
  image: tapete:local
  pull_policy: never # `secrets` builds it

x-settings: &settings
  TAPETE_CONFIG: /deploy/tapete.toml
  TAPETE_LOBBY_ADDRESS: lobby:7401
  TAPETE_TABLE_ADDRESS: table:7402
  TAPETE_WALLET_ADDRESS: wallet:7403
  TAPETE_JACKPOT_ADDRESS: jackpot:7404
  TAPETE_LIMITS__TRUSTED_PROXIES: ${TRUSTED_PROXIES:-1}

# Each mounts a volume of its own on /secrets/service: see docs/security.md.
x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    <<: *settings
    TAPETE_KEYS: /secrets/service/keys.json
    TAPETE_DATABASE_URL_FILE: /secrets/service/database-url
    TAPETE_NATS_URL_FILE: /secrets/service/nats-url
  networks: [front, stores]
  depends_on:
    migrate: {condition: service_completed_successfully}
    nats: {condition: service_healthy}

# Commands that run with every secret, and then end.
x-operator: &operator
  <<: *image
  environment:
    <<: *settings
    TAPETE_KEYS: /secrets/tapete/keys.json
    TAPETE_DATABASE_URL: postgresql://tapete@postgres:5432/tapete
    PGPASSFILE: /secrets/tapete/pgpass
    TAPETE_NATS_URL_FILE: /secrets/tapete/nats-url
    TAPETE_WEB__URL: ${PUBLIC_URL:-http://127.0.0.1:7400}
    USER: ${USER:-operator} # the name recorded with each change
  networks: [front, stores]
  volumes:
    - ./deploy/compose:/deploy:ro
    - backups:/backups
    - tapete-secrets:/secrets/tapete
    - lobby-secrets:/secrets/tapete/lobby
    - table-secrets:/secrets/tapete/table
    - wallet-secrets:/secrets/tapete/wallet
    - jackpot-secrets:/secrets/tapete/jackpot

x-health: &health
  interval: 30s
  timeout: 10s
  start_period: 60s
  start_interval: 2s

services:
  secrets:
    <<: *image
    build: .
    entrypoint: [python, /deploy/make_secrets.py, /secrets, "nats:4222"]
    network_mode: none
    volumes:
      - ./deploy/compose:/deploy:ro
      - tapete-secrets:/secrets/tapete
      - lobby-secrets:/secrets/tapete/lobby
      - table-secrets:/secrets/tapete/table
      - wallet-secrets:/secrets/tapete/wallet
      - jackpot-secrets:/secrets/tapete/jackpot
      - postgres-secrets:/secrets/postgres
      - nats-secrets:/secrets/nats
      - grafana-secrets:/secrets/grafana

  postgres:
    image: postgres:17.6-alpine
    restart: unless-stopped
    command: [postgres, -c, max_connections=300] # a replica opens up to 8
    shm_size: 256mb
    environment:
      POSTGRES_USER: tapete
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
    networks: [stores]
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-secrets:/secrets/postgres:ro
    healthcheck:
      <<: *health
      # By TCP, which the server does not offer until its first start has made the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tapete]
    depends_on:
      secrets: {condition: service_completed_successfully}

  nats:
    <<: *locked
    image: nats:2.11.8-alpine
    restart: unless-stopped
    command: [--config=/secrets/nats/nats.conf, --addr=0.0.0.0, --jetstream, --store_dir=/data, --http_port=8222]
    networks: [stores]
    volumes:
      - nats:/data
      - nats-secrets:/secrets/nats:ro
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
    depends_on:
      secrets: {condition: service_completed_successfully}

  migrate:
    <<: *operator
    command: [admin, migrate, --roles=/secrets/tapete]
    depends_on:
      postgres: {condition: service_healthy}

  lobby:
    <<: *service
    command: [serve, lobby]
    volumes: ["./deploy/compose:/deploy:ro", "lobby-secrets:/secrets/service:ro"]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, lobby, "--address=127.0.0.1:7401"]

  table:
    <<: *service
    command: [serve, table]
    volumes: ["./deploy/compose:/deploy:ro", "table-secrets:/secrets/service:ro"]
    scale: ${TABLE_REPLICAS:-2}
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, table, "--address=127.0.0.1:7402"]

  wallet:
    <<: *service
    command: [serve, wallet]
    volumes: ["./deploy/compose:/deploy:ro", "wallet-secrets:/secrets/service:ro"]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, wallet, "--address=127.0.0.1:7403"]

  jackpot:
    <<: *service
    command: [serve, jackpot]
    volumes: ["./deploy/compose:/deploy:ro", "jackpot-secrets:/secrets/service:ro"]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, jackpot, "--address=127.0.0.1:7404"]

  # docker compose run --rm admin COMMAND
  admin:
    <<: *operator
    profiles: [admin]
    entrypoint: [tapete, admin]
    command: [--help]
    working_dir: /backups
    depends_on:
      postgres: {condition: service_healthy}
      nats: {condition: service_healthy}

  replicas:
    <<: *image
    restart: unless-stopped
    init: true
    entrypoint: [python, /deploy/list_replicas.py, "0.0.0.0:7000"]
    environment: *settings
    networks: [front]
    volumes:
      - ./deploy/compose:/deploy:ro
    depends_on:
      secrets: {condition: service_completed_successfully}

  gateway:
    <<: *locked
    image: traefik:v3.7.1 # before you change it, see "Gateways" in docs/deploying.md
    restart: unless-stopped
    user: "65534:65534"
    command:
      - --global.checkNewVersion=false
      - --global.sendAnonymousUsage=false
      - --entryPoints.players.address=0.0.0.0:7400
      # The usual 60 s would cut every Play stream, whose request lasts as long as its match.
      - --entryPoints.players.transport.respondingTimeouts.readTimeout=0
      - --entryPoints.traefik.address=127.0.0.1:8080
      - --ping=true
      - --providers.file.filename=/deploy/routes.yml
      - --providers.http.endpoint=http://replicas:7000/
      - --providers.http.pollInterval=1s
      - --providers.providersThrottleDuration=100ms
    ports:
      - ${GATEWAY_ADDRESS:-127.0.0.1:7400}:7400
    networks: [front]
    volumes:
      - ./deploy/compose:/deploy:ro
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8080/ping"]
    depends_on:
      replicas: {condition: service_started}
      lobby: {condition: service_healthy}
      table: {condition: service_healthy}
      wallet: {condition: service_healthy}
      jackpot: {condition: service_healthy}

  prometheus:
    <<: *locked
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command:
      - --config.file=/deploy/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
      - --web.listen-address=0.0.0.0:9090
    ports:
      - 127.0.0.1:9090:9090
    networks: [front]
    volumes:
      - ./deploy/compose:/deploy:ro
      - ./deploy/helm/tapete/monitoring:/monitoring:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /monitoring/dashboard.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports:
      - 127.0.0.1:3000:3000
    networks: [front]
    volumes:
      - ./deploy/compose/grafana:/etc/grafana/provisioning:ro
      - ./deploy/helm/tapete/monitoring:/monitoring:ro
      - grafana-secrets:/secrets/grafana:ro
      - grafana:/var/lib/grafana
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on:
      secrets: {condition: service_completed_successfully}

networks:
  front:
  stores:
    internal: true

volumes:
  postgres:
  nats:
  prometheus:
  grafana:
  backups:
  tapete-secrets:
  lobby-secrets:
  table-secrets:
  wallet-secrets:
  jackpot-secrets:
  nats-secrets:
  postgres-secrets:
  grafana-secrets:
