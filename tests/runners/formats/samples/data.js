window.BENCHMARK_DATA = {
  "lastUpdate": 1700086400000,
  "entries": {
    "Board A": [
      {
        "commit": {"id": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "message": "First\n\nBody"},
        "date": 1700000000000,
        "benches": [{"name": "ToyKEM-512 keypair", "value": 51000, "unit": "cycles"}]
      },
      {
        "commit": {"id": "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "message": "Second"},
        "date": 1700086400000,
        "benches": [{"name": "ToyKEM-512 keypair", "value": 49000, "unit": "cycles"}]
      }
    ]
  }
}
