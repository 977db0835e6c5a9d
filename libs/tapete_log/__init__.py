"""A table's log and the sums that follow from it. Pure: the services, recovery and the audit all run this.

`docs/log-format.md` specifies what is hashed and signed here.
"""
