"""The rule table in the agent instruction file."""
