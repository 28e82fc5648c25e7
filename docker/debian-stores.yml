# Builds PostgreSQL and Redis from Debian's packages, where no image registry can be reached.
x-build: &build
  context: .
  dockerfile: docker/stores.Dockerfile
  network: ${BUILD_NETWORK:-default}
  args:
    DEBIAN_IMAGE: ${DEBIAN_IMAGE:-debian:bookworm-slim}

services:
  postgres:
    image: ringbench-postgres
    build: {<<: *build, target: postgres}
  redis:
    image: ringbench-redis
    build: {<<: *build, target: redis}
