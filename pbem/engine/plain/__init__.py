"""Read orders that are written as one would write to a person.

`phrases` cuts a line up, `forms` says what each order may be made of, and `matching` fits the one to the other.
`mood` tells an order from a statement, and `choosing` fills in what was left out. `clauses` uses these to find a
line's orders, `remarks` weighs its other words, and `lines` gives the verdict. `trials` and `replacing` deal with
dry runs and with "instead".
"""
