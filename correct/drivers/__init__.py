"""Loops on top of the pipeline. Each feeds its findings to the miner."""
