# docker compose up -d                               the game on 7000, SSH on 2222 and the page on 8080
# docker compose run --rm client                     play against it
# docker compose exec server snake-server admin who  manage it
# Set SNAKE_PASSWORD in the environment to admit only those who know it, and SNAKE_WEB_URL to
# the address at which guests reach the page.
name: snake

x-snake: &snake
  build: .
  read_only: true
  cap_drop: [ALL]

services:
  server:
    <<: *snake
    command:
      - snake-server
      - --bots=3
      - --port=7000
      - --web-port=8080
      - --ssh-port=2222
      - --ssh-host-key=/host-key/ssh_host_ed25519_key
    environment: [SNAKE_PASSWORD, SNAKE_WEB_URL]
    ports: ["7000:7000", "2222:2222", "8080:8080"]
    volumes: ["data:/data", "host-key:/host-key"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, snake-client, rooms, --server, "127.0.0.1:7000"]
      interval: 10s
      timeout: 5s

  # Not a part of the server: `up` does not start it.
  client:
    <<: *snake
    profiles: [play]
    depends_on:
      server:
        condition: service_healthy
    entrypoint: [snake-client, "server:7000"]
    environment:
      SNAKE_NAME: ${SNAKE_NAME:-${USER:-player}}
      SNAKE_PASSWORD:
      NO_COLOR:
      # Docker would say xterm, which has only 16 colours.
      TERM: ${TERM:-xterm-256color}
    stdin_open: true
    tty: true

# Without IPv6 inside, Docker relays its visitors, who then all have one address.
networks:
  default:
    enable_ipv6: true
    ipam:
      config: [{subnet: "fd53:4e41:4b45::/64"}]

volumes:
  data:
  host-key:
