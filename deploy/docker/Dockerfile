# From the top of the clone: docker build -f deploy/docker/Dockerfile -t verifier .
FROM python:3.11-slim-bookworm AS build
COPY . /source
# The project is this folder, so there is no version to pin.
# hadolint ignore=DL3013
RUN python -m venv /opt/verifier && /opt/verifier/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.11-slim-bookworm
# Debian drops old versions, so pinned ones would stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /data verifier
COPY --from=build /opt/verifier /opt/verifier
ENV PATH=/opt/verifier/bin:$PATH VERIFIER_DB=/data/verifier.db XDG_CACHE_HOME=/tmp/cache
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["tini", "--", "verifier"]
CMD ["--help"]
