ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p snake-server -p snake-client

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10001 snake && install -d -o snake /data /host-key
COPY --from=build /src/target/release/snake-server /src/target/release/snake-client /usr/local/bin/
USER snake
ENV SNAKE_DATA_DIR=/data LANG=C.UTF-8
VOLUME /data
EXPOSE 7000 2222 8080
CMD ["snake-server"]
