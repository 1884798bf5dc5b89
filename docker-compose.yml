# docker compose up                  the server on 7000 and the SSH door on 2222
# docker compose run --rm client     play against it
# Set SNAKE_PASSWORD in the environment to admit only those who know it.
name: snake

x-snake: &snake
  build: .
  read_only: true
  cap_drop: [ALL]
  depends_on:
    server:
      condition: service_healthy

services:
  server:
    <<: *snake
    depends_on: {}
    command: [snake-server, --port, "7000", --bots, "3"]
    environment: [SNAKE_PASSWORD]
    ports: ["7000:7000", "2222:2222"]
    volumes: ["data:/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, snake-client, rooms, --server, "127.0.0.1:7000"]
      interval: 10s
      timeout: 5s

  ssh:
    <<: *snake
    command: [snake-ssh, --port, "2222", "127.0.0.1:7000"]
    # On the server's own network, so that it comes from loopback and is not limited as one address.
    network_mode: service:server
    volumes: ["host-key:/data"]
    restart: unless-stopped

  client:
    <<: *snake
    profiles: [play]
    entrypoint: [snake-client, "server:7000"]
    environment:
      SNAKE_NAME: ${SNAKE_NAME:-${USER:-player}}
      SNAKE_PASSWORD:
      NO_COLOR:
    stdin_open: true
    tty: true

volumes:
  data:
  host-key:
