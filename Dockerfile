# The grader with the toolchains of most courses. docs/install.md says how to use it.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
RUN cargo rustc --release --locked --bin grader -- -C target-feature=+crt-static

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ make cmake valgrind libgtest-dev python3 python3-pytest \
        python3-numpy pypy3 default-jdk-headless junit4 junit5 nodejs golang-go \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/grader /usr/local/bin/
ENV GRADER_CACHE_DIR=/tmp/grader-cache
WORKDIR /course
ENTRYPOINT ["grader"]
