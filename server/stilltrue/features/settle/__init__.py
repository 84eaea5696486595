"""Going through the findings in the notes, and mending one or all of them."""
