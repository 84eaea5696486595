"""Facts about the repository: files, history, manifests and code. Each is computed on demand."""
