# The bot behind TLS. The profile `shared` adds PostgreSQL and object storage. See docs/deployment.md.
name: intentline

services:
  bot:
    build:
      context: .
      target: cpu
    command: [serve, --host, 0.0.0.0, --public-url, "https://${DOMAIN:?Copy deploy/env.example to .env, and fill it in}"]
    env_file: .env
    volumes:
      - ${BOT:?Name the folder of the bot in .env}:/bot
      - cache:/cache
    depends_on:
      postgres: {condition: service_healthy, required: false}
      bucket: {condition: service_completed_successfully, required: false}
    # Longer than --drain-seconds, so that calls can finish.
    stop_grace_period: 620s
    restart: unless-stopped

  proxy:
    image: caddy:2.11
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  postgres:
    profiles: [shared]
    image: postgres:17
    environment:
      POSTGRES_USER: intentline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, intentline]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  storage:
    profiles: [shared]
    image: &seaweedfs chrislusf/seaweedfs:4.18
    command: [server, -dir=/data, -ip=storage, -ip.bind=0.0.0.0, -s3, -volume.max=0, -master.volumeSizeLimitMB=1024]
    environment:
      AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
      AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
    volumes:
      - objects:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  bucket:
    profiles: [shared]
    image: *seaweedfs
    entrypoint: [sh, -c]
    command:
      - >-
        echo s3.bucket.list | weed shell -master storage:9333 | grep -qw intentline
        || echo s3.bucket.create -name intentline | weed shell -master storage:9333
    depends_on:
      storage: {condition: service_healthy}

volumes:
  cache:
  certificates:
  database:
  objects:
