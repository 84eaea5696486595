"""What checkpoints, handoffs, briefs and plans are all drafted from."""
