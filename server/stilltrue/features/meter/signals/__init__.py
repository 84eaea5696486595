"""Signs that a session is degrading, and good moments for a checkpoint. A watcher sees every event once."""
