# The server. docs/server.md says how to run it.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path crates/cli --root /installed

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 playcall \
    && install -d -o playcall /data /game
COPY --from=build /installed/bin/playcall /usr/local/bin/
USER playcall
# The ledger must outlive the container, or each restart would forget the day's spending.
VOLUME /data
ENV PLAYCALL_HOME=/data HF_HOME=/data/models
WORKDIR /game
EXPOSE 7420
ENTRYPOINT ["playcall"]
CMD ["serve", "--listen", "0.0.0.0:7420"]
