"""The part of jitcode that runs inside RPython: the exporter and the two oracles."""
