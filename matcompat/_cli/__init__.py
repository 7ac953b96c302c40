"""The matcompat command."""
