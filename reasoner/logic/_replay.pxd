from reasoner.logic._saturation cimport *
