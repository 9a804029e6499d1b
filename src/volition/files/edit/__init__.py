"""Save a definition as an edit of its file, keeping the comments and the layout.

`matching` pairs the entries of the old and the new definition, `changes` turns their difference into an
`edit_tree`, `splice` applies that to the file's text, and `editing` checks the result by loading it.

ruamel.yaml finds the positions of values and writes new ones. Its round-trip mode is not used to write the
file, because it changes text that was not edited: tests/files/test_ruamel_limits.py has the cases.
"""
