"""The papers' claims, and their verdicts. docs/scorecard.md gives the rules in words."""
