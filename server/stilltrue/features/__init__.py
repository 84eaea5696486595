"""What users ask for beyond a check, one folder for each."""
