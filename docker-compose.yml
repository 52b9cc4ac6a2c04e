# See docs/deployment.md. Settings come from a file named .env beside this one.
name: tercet

x-tercet: &tercet
  restart: unless-stopped
  init: true
  stop_grace_period: 40s # gunicorn gives open requests 30, and a worker gives the database 20 to take its parts back
  environment:
    TERCET_PUBLIC_URL: ${TERCET_PUBLIC_URL:?give the address at which people reach the site}
    DATABASE_URL: postgres://tercet@postgres:5432/tercet
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database} # apart, as a URL cannot hold every character
    REDIS_URL: redis://redis:6379/0
    HF_TOKEN: ${HF_TOKEN:-}
    WEB_CONCURRENCY: ${WEB_CONCURRENCY:-2}
    TERCET_MODELS_DIR: /data/own-models

x-worker: &worker
  <<: *tercet
  build:
    context: .
    args:
      EXTRAS: models,parsing
  volumes:
    - data:/data
    - models:/models
  depends_on:
    web:
      condition: service_healthy # by then the database is up to date
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, tercet, worker, --check]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *tercet
    build: .
    command: gunicorn --config python:tercet.gunicorn
    ports:
      - ${TERCET_LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 5m

  worker:
    <<: *worker
    command: tercet worker ${TERCET_WORKER_OPTIONS:-}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: tercet worker --queue models
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: tercet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, tercet]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --appendonly yes
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:
  redis:
