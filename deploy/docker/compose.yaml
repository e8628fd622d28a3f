# Put `repositories` (one git URL a line) and `.env` (VERIFIER_TOKEN and so on) beside this file, then:
#   docker compose up --build --detach
name: verifier

services:
  verifier:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    image: verifier
    command: [serve, --host, 0.0.0.0, --repositories-from, /run/secrets/repositories]
    environment:
      VERIFIER_TOKEN: ${VERIFIER_TOKEN:?set it in .env; openssl rand -hex 24 makes one}
      VERIFIER_WEBHOOK_URL: ${VERIFIER_WEBHOOK_URL:-}
      VERIFIER_HEARTBEAT_URL: ${VERIFIER_HEARTBEAT_URL:-}
      VERIFIER_ALLOW_HOSTS: ${VERIFIER_ALLOW_HOSTS:-}
      VERIFIER_SCHEDULE: ${VERIFIER_SCHEDULE:-}
      VERIFIER_TIMEZONE: ${VERIFIER_TIMEZONE:-}
    secrets: [repositories]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8080/healthz', trust_env=False).raise_for_status()"]
      interval: 5m
      start_period: 10m

secrets:
  repositories:
    file: repositories # must be readable by user 10001

volumes:
  data:
