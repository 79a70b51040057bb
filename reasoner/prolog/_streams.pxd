from reasoner.prolog._copying cimport restore
from reasoner.prolog._output cimport *
from reasoner.syntax._objects cimport to_object
from reasoner.syntax._reader cimport Reader
