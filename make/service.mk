bench-service: setup
	$(BIN)/python -m benchmarks.service $(ARGS)

test-faults: test-packages setup
	$(FULL) -s tests/e2e/test_faults.py

# docs/operations.md has the variables for a machine without an image registry.
COMPOSE ?= docker compose
COMPOSE_BUILD ?= yes

test-compose: setup
	$(if $(filter yes,$(COMPOSE_BUILD)),$(COMPOSE) build)
	RINGBENCH_TEST_COMPOSE='$(COMPOSE)' $(FULL) tests/e2e/test_compose.py

.PHONY: bench-service test-faults test-compose
