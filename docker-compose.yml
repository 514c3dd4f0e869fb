# Redis, PostgreSQL, one service for each role, Prometheus and Grafana. docs/deploy.md says how to run and scale it.
name: draftgate

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-role: &role
  <<: *service
  # The gateway's service builds it.
  image: draftgate
  pull_policy: never
  init: true
  read_only: true
  mem_limit: 1g
  # A worker that is told to stop gives its jobs DRAFTGATE_DEADLINE_MS to end. Keep this 30 s longer.
  stop_grace_period: 90s
  env_file: [{ path: .env, required: false }]
  environment:
    REDIS_URL: "redis://:${REDIS_PASSWORD:?copy .env.example to .env and fill it in}@redis:6379"
    # Your own database, or else the one below once it has a password. With neither there is no history.
    DATABASE_URL: "${DATABASE_URL:-${POSTGRES_PASSWORD:+postgres://draftgate:${POSTGRES_PASSWORD}@postgres:5432/draftgate}}"
    DRAFTGATE_API_KEYS: "${DRAFTGATE_API_KEYS:?copy .env.example to .env and fill it in}"
    DRAFTGATE_CONFIG: /etc/draftgate
    HOST: 0.0.0.0
    PORT: "8080"
    NODE_OPTIONS: --max-old-space-size=320 --max-semi-space-size=16
    # It is in .env, and no role needs it.
    GRAFANA_PASSWORD: ""
  volumes: ["./config:/etc/draftgate:ro"]
  depends_on:
    redis: { condition: service_healthy }

services:
  gateway:
    <<: *role
    build: .
    command: [worker, gateway]
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:8080}:8080"]
  context: { <<: *role, command: [worker, context] }
  rules: { <<: *role, command: [worker, rules] }
  scorer: { <<: *role, command: [worker, scorer] }
  grounding: { <<: *role, command: [worker, grounding] }
  aggregator: { <<: *role, command: [worker, aggregator] }
  router: { <<: *role, command: [worker, router] }
  validator: { <<: *role, command: [worker, validator] }
  delivery: { <<: *role, command: [worker, delivery] }
  sweeper: { <<: *role, command: [worker, sweeper] }
  archiver: { <<: *role, command: [worker, archiver] }

  redis:
    <<: *service
    image: redis:7.4-alpine
    user: redis
    read_only: true
    command: [redis-server, /etc/redis/redis.conf, --dir, /data, --requirepass, "${REDIS_PASSWORD:-}"]
    environment:
      REDISCLI_AUTH: "${REDIS_PASSWORD:-}"
    volumes: ["./config/redis:/etc/redis:ro", "redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      # Loading a large AOF takes a while.
      start_period: 5m

  # No role depends on it, since checks go on while it is down.
  postgres:
    <<: *service
    profiles: [history]
    image: postgres:17-alpine
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: draftgate
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:-}"
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -U, draftgate]
      interval: 5s

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./config/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: "${GRAFANA_PASSWORD:?copy .env.example to .env and fill it in}"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/fleet.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./config/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./config/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  redis:
  postgres:
  prometheus:
  grafana:
