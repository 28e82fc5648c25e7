"""Speaks the runner's protocol with figures that a test chooses. It builds nothing."""

from ringbench.model import UNITS


class FakeRunner:
    def __init__(self, client, name="lab", targets=("native",), machine=None, testbed=None):
        self.client = client
        self.fingerprint = {"cpu": "test"}
        testbeds = [self._testbed(f"{testbed or name}-{target}", target) for target in targets]
        body = {"name": name, "machine": machine or name, "version": "test", "testbeds": testbeds}
        self.id = self._post("/runners", body).json()["id"]

    def lease(self):
        return self._post(f"/runners/{self.id}/lease", None).json()

    def result(self, lease, value, **fields):
        metric = fields.get("metric", "instructions")
        return {
            **{"scheme": "toy", "impl": "ref", "operation": "mul", "metric": metric},
            **{"target": lease["target"], "testbed": lease["testbed"], "provenance": "counted"},
            **{"unit": UNITS.get(metric), "value": value, **fields},
        }

    def part(self, lease, results=(), checks=()):
        covers = sorted({f"{item['scheme']}/{item['impl']}" for item in (*results, *checks)})
        testbeds = [self._testbed(lease["testbed"], lease["target"])]
        report = {"testbeds": testbeds, "results": list(results), "checks": list(checks)}
        return {"covers": covers, "report": report}

    def deliver(self, lease, results=(), checks=()):
        return self._post(f"/leases/{lease['id']}/parts", self.part(lease, results, checks)).json()

    def finish(self, lease, status="done", **fields):
        """A comparison takes `report=`."""
        self._post(f"/leases/{lease['id']}/outcome", {"status": status, **fields})

    def measure_all(self, value_of, **fields):
        """Does every queued job, with the one figure `value_of(sha)`."""
        while lease := self.lease():
            self.deliver(lease, [self.result(lease, value_of(lease["commit"]), **fields)])
            self.finish(lease)

    def _testbed(self, name, target):
        return {"name": name, "target": target, "isa": "x86-64", "fingerprint": self.fingerprint}

    def _post(self, path, body):
        response = self.client.post(path, json=body)
        assert response.is_success, response.text
        return response
