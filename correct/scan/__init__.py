"""The one evaluator: a snapshot and rules in, findings out."""
