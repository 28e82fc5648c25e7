pytest_plugins = ["tests.support.service", "tests.support.gate_lab"]
