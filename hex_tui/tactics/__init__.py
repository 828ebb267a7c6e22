"""What can be proved of a position without playing it out: links, ladders and dead cells.

The solver, the coach, the lessons and the overlay all ask here. A link that is found is certain.
One that is not found may still exist.
"""
