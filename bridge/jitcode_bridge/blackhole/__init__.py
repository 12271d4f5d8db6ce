"""Runs a linked module, given as data, on RPython's assembler and blackhole interpreter."""
