"""The one entrance for the doors. `Project` makes snapshots; each other module serves one kind of request."""
