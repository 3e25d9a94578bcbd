"""The files that users keep: rules, fixtures, waivers, baselines and notes."""
