from reasoner.prolog._tables cimport *
