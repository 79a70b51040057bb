from reasoner.prolog._copying cimport *
from reasoner.prolog._order cimport *
from reasoner.prolog._unify cimport *
