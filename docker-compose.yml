name: ringbench

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  network: ${BUILD_NETWORK:-default}
  args:
    DEBIAN_IMAGE: ${DEBIAN_IMAGE:-debian:bookworm-slim}
    NODE_IMAGE: ${NODE_IMAGE:-node:22-bookworm-slim}

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  init: true
  logging: {driver: json-file, options: {max-size: 10m, max-file: "3"}}

x-server: &server
  <<: *confined
  image: ringbench-server
  pull_policy: never
  environment:
    RINGBENCH_PUBLIC_URL: ${RINGBENCH_PUBLIC_URL:-http://127.0.0.1:${RINGBENCH_PORT:-8000}}
    RINGBENCH_POLL_SECONDS: ${RINGBENCH_POLL_SECONDS:-60}
    RINGBENCH_REPOSITORY: ${RINGBENCH_REPOSITORY:-}
    FORWARDED_ALLOW_IPS: "*"
  volumes: ["server-secrets:/secrets/server:ro", "mirrors:/data"]
  networks: [service, stores]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check
  interval: 10s
  timeout: 20s
  retries: 6
  start_period: 5m

x-store: &store
  <<: *confined
  networks: [stores]
  depends_on:
    secrets: {condition: service_completed_successfully}

services:
  secrets:
    <<: *confined
    image: ringbench-server
    build: {<<: *build, target: server}
    command: [make-secrets]
    restart: "no"
    network_mode: none
    volumes: ["store-secrets:/secrets/stores", "server-secrets:/secrets/server"]

  postgres:
    <<: *store
    image: ${POSTGRES_IMAGE:-postgres:15-bookworm}
    user: postgres
    shm_size: 256m
    environment:
      POSTGRES_USER: ringbench
      POSTGRES_PASSWORD_FILE: /secrets/postgres-password
    volumes: ["store-secrets:/secrets:ro", "postgres:/var/lib/postgresql/data"]
    healthcheck: {<<: *check, test: [CMD, pg_isready, -h, 127.0.0.1, -U, ringbench]}

  redis:
    <<: *store
    image: ${REDIS_IMAGE:-redis:7-bookworm}
    user: redis
    command: [redis-server, /secrets/redis.conf]
    volumes: ["store-secrets:/secrets:ro"]
    healthcheck:
      <<: *check
      test: REDISCLI_AUTH=$$(cat /secrets/redis-password) redis-cli ping | grep -q PONG

  migrate:
    <<: *server
    command:
      - ringbench
      - server
      - init
      - --admin-token-file=/secrets/server/admin-token
      - --runner-token-file=/secrets/runner/token
    restart: "no"
    volumes: ["server-secrets:/secrets/server", "runner-token:/secrets/runner", "mirrors:/data"]
    depends_on:
      postgres: {condition: service_healthy}

  api:
    <<: *server
    command: [ringbench, server, api, --host=0.0.0.0, --access-log]
    healthcheck:
      <<: *check
      test:
        - CMD
        - python3
        - -c
        - import urllib.request as u; u.urlopen("http://127.0.0.1:8000/api/v1/health")

  worker:
    <<: *server
    command: [ringbench, server, worker, --pulse-file=/tmp/pulse]
    healthcheck: &pulse {<<: *check, test: find /tmp/pulse -mmin -1 | grep -q .}

  beat:
    <<: *server
    command: [ringbench, server, beat, --pulse-file=/tmp/pulse]
    healthcheck: *pulse

  web:
    <<: *confined
    image: ringbench-proxy
    build: {<<: *build, target: proxy}
    ports: ["${RINGBENCH_BIND:-127.0.0.1}:${RINGBENCH_PORT:-8000}:8000"]
    networks: [service, runners]
    depends_on:
      api: {condition: service_healthy}
    healthcheck: {<<: *check, test: [CMD, curl, -fsS, "http://127.0.0.1:8000/api/v1/health"]}

  runner:
    <<: *confined
    image: ringbench-runner
    build: {<<: *build, target: runner}
    command:
      - ringbench
      - runner
      - --server=http://web:8000
      - --token-file=/secrets/runner/token
      - --name=${RINGBENCH_RUNNER_NAME:-compose}
      - --data=/data
    # The sandbox needs user namespaces, mounts within them and a /proc of its own, and cycle
    # counters need perf_event_open. It gets no capability, no device and no root.
    security_opt:
      - no-new-privileges:true
      - seccomp=docker/runner-seccomp.json
      - apparmor=unconfined
      - systempaths=unconfined
    pids_limit: 2048
    volumes: ["runner-token:/secrets/runner:ro", "runner:/data"]
    networks: [runners]
    depends_on:
      web: {condition: service_healthy}
    healthcheck: {<<: *check, test: find /data/pulse -mmin -1 | grep -q .}

networks:
  service:
  stores: {internal: true}
  runners: {internal: true}

volumes:
  postgres:
  mirrors:
  runner:
  store-secrets:
  server-secrets:
  runner-token:
