"""Replays the programs of RPython's own tests on jitcode."""
