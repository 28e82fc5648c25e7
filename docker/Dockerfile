# Debian 12's QEMU loads plugins, which static and backported builds do not.
ARG DEBIAN_IMAGE=debian:bookworm-slim
ARG NODE_IMAGE=node:22-bookworm-slim

FROM ${DEBIAN_IMAGE} AS base
COPY docker/install-packages /usr/local/bin/
RUN useradd --uid 10001 --user-group --create-home ringbench

FROM base AS proxy
RUN install-packages curl nginx-light
COPY docker/nginx.conf /etc/nginx/nginx.conf
USER ringbench
CMD ["nginx", "-e", "stderr"]

FROM base AS python
RUN install-packages ca-certificates git python3-venv && python3 -m venv /opt/ringbench
ENV PATH=/opt/ringbench/bin:$PATH PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
# Compose gives each container the volumes that it needs, and they take this owner.
RUN install -d -o ringbench -g ringbench /data /secrets/stores /secrets/server /secrets/runner

FROM python AS runner
RUN install-packages bubblewrap gcc libc6-dev qemu-user valgrind \
    gcc-arm-none-eabi libnewlib-arm-none-eabi gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf \
    $(if [ "$(dpkg --print-architecture)" = arm64 ]; \
      then echo gcc-x86-64-linux-gnu libc6-dev-amd64-cross; \
      else echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross; fi)
COPY . /source
RUN pip install --constraint /source/requirements.lock /source && rm -r /source
USER ringbench

FROM ${NODE_IMAGE} AS dashboard
WORKDIR /web
COPY web/package.json web/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY web ./
RUN npm run build

FROM python AS wheel
COPY . /source
COPY --from=dashboard /web/dist /source/web/dist
RUN pip wheel --no-deps --wheel-dir /wheel /source && cp /source/requirements.lock /wheel

FROM python AS server
RUN install-packages openssh-client postgresql-client
COPY --from=wheel /wheel /wheel
RUN pip install --constraint /wheel/requirements.lock "$(echo /wheel/*.whl)[server]"
COPY docker/make-secrets /usr/local/bin/
ENV RINGBENCH_SECRETS=/secrets/server RINGBENCH_MIRRORS=/data
USER ringbench
