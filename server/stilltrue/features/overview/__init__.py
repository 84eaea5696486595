"""How each entry stands, and the project as a whole: the same in the editor and in a terminal."""
