"""Agents' transcripts as common events, with one reader for each agent."""
