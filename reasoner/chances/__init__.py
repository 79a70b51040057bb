"""Inference in a ground probabilistic logic program, under the distribution semantics (Sato, 1995).

Every chance picks one of its outcomes, independently. Those picks make a world, the rules then say what is true in it,
and a goal's probability is that of all the worlds in which it holds. `topics/chances` makes the ground program.
"""
