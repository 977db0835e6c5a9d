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
  TAPETE_KEYS: /secrets/tapete/keys.json
  TAPETE_DATABASE_URL: postgresql://tapete@postgres:5432/tapete
  PGPASSFILE: /secrets/tapete/pgpass
  TAPETE_NATS_URL: nats://nats:4222
  TAPETE_LOBBY_ADDRESS: lobby:7401
  TAPETE_TABLE_ADDRESS: table:7402
  TAPETE_WALLET_ADDRESS: wallet:7403
  TAPETE_JACKPOT_ADDRESS: jackpot:7404
  TAPETE_LIMITS__TRUSTED_PROXIES: ${TRUSTED_PROXIES:-1}

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 20s
  environment: *settings
  networks: [front, stores]
  volumes:
    - ./deploy/compose:/deploy:ro
    - tapete-secrets:/secrets/tapete:ro
  depends_on:
    migrate: {condition: service_completed_successfully}
    nats: {condition: service_healthy}

x-health: &health
  interval: 30s
  timeout: 10s
  start_period: 60s
  start_interval: 2s

services:
  secrets:
    <<: *image
    build: .
    entrypoint: [python, /deploy/make_secrets.py, /secrets]
    network_mode: none
    volumes:
      - ./deploy/compose:/deploy:ro
      - tapete-secrets:/secrets/tapete
      - postgres-secrets:/secrets/postgres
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
    command: [--jetstream, --store_dir=/data, --http_port=8222]
    networks: [stores]
    volumes:
      - nats:/data
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]

  migrate:
    <<: *service
    restart: "no"
    command: [admin, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  lobby:
    <<: *service
    command: [serve, lobby]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, lobby, "--address=127.0.0.1:7401"]

  table:
    <<: *service
    command: [serve, table]
    scale: ${TABLE_REPLICAS:-2}
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, table, "--address=127.0.0.1:7402"]

  wallet:
    <<: *service
    command: [serve, wallet]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, wallet, "--address=127.0.0.1:7403"]

  jackpot:
    <<: *service
    command: [serve, jackpot]
    healthcheck:
      <<: *health
      test: [CMD, tapete, admin, health, jackpot, "--address=127.0.0.1:7404"]

  # docker compose run --rm admin COMMAND
  admin:
    <<: *service
    profiles: [admin]
    restart: "no"
    entrypoint: [tapete, admin]
    command: [--help]
    working_dir: /backups
    environment:
      <<: *settings
      TAPETE_WEB__URL: ${PUBLIC_URL:-http://127.0.0.1:7400}
      USER: ${USER:-operator} # the name recorded with each change
    volumes:
      - ./deploy/compose:/deploy:ro
      - tapete-secrets:/secrets/tapete
      - backups:/backups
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
  stores: # whoever can publish to NATS can have the wallet pay, so only the services are here
    internal: true

volumes:
  postgres:
  nats:
  prometheus:
  grafana:
  backups:
  tapete-secrets:
  postgres-secrets:
  grafana-secrets:
