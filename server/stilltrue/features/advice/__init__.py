"""What an agent is told, asked or unasked."""
