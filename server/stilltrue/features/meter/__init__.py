"""The context meter, its signals and its replay."""
