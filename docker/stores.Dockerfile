ARG DEBIAN_IMAGE=debian:bookworm-slim

FROM ${DEBIAN_IMAGE} AS redis
COPY docker/install-packages /usr/local/bin/
RUN install-packages redis-server

FROM ${DEBIAN_IMAGE} AS postgres
COPY docker/install-packages docker/start-postgres /usr/local/bin/
ENV PGDATA=/var/lib/postgresql/data PATH=/usr/lib/postgresql/15/bin:$PATH
RUN install-packages postgresql-15 && install -d -m 700 -o postgres -g postgres $PGDATA
CMD ["start-postgres"]
