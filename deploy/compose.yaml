# A team's server on one machine. docs/deployment.md says how to start it.
name: coi-curator

x-coi: &coi
  build: ..
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://coi:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in deploy/.env}@postgres/coi
    REDIS_URL: redis://redis:6379/0
    COI_PUBLIC_URL: https://${COI_HOST:?Put COI_HOST in deploy/.env}
    # Only the proxy can reach these containers, since they publish no port.
    COI_TRUSTED_PROXY: "*"
    COI_LOG: all
  # Holds the generated secret, and backups. The study is in PostgreSQL.
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  logging: &logging
    driver: local

x-web: &web
  <<: *coi
  command: coi serve --host 0.0.0.0 --workers 0
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health/')"]
    interval: 15s
    start_period: 60s

services:
  web-1: *web
  web-2: *web

  worker:
    <<: *coi
    command: coi worker
    deploy: {replicas: 2}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: coi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    shm_size: 256mb
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over the network, since the server that first makes the database answers on its socket alone.
      test: pg_isready --host 127.0.0.1 --username coi
      interval: 3s
      retries: 20
    logging: *logging

  # It only wakes the workers, so it stores nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    logging: *logging

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      COI_HOST: ${COI_HOST}
      COI_SERVERS: web-1:8000 web-2:8000
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    logging: *logging

volumes:
  certificates:
  data:
  postgres:
