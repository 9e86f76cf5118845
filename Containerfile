# docker build --file Containerfile --tag bugsig .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM debian:bookworm-slim
# The certificates are for links, trackers and comments.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home bugsig \
    && install --directory --owner bugsig --group root --mode 775 /data
COPY --from=build /source/target/release/bugsig /usr/local/bin/bugsig
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001
ENV BUGSIG_DB=/data
WORKDIR /home/bugsig
ENTRYPOINT ["bugsig"]
CMD ["--help"]
