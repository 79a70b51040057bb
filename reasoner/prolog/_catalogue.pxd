from reasoner.prolog._database cimport *
