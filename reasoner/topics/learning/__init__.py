"""Tables, written networks of neurons, and what is learned from tables."""

from reasoner.knowledge.topic import PREDICATE, Format, Hook, ModelKind, Topic, Verb

CLASSIFIERS = ("tree", "naive_bayes", "multinomial", "bernoulli", "perceptron", "mlp", "multilabel", "neurons")
TABLES = ("data", PREDICATE)

TOPIC = Topic(
    __name__,
    ModelKind(
        "data",
        "tables.build",
        "defines a table, which is also a predicate",
        "data days {\n  Sky, Wind, Play\n  sun, 3, yes;  rain, 20, no\n}\ndata people from person(Age, Job).",
        grammar="data",
        define="tables.define",
    ),
    ModelKind(
        "neurons",
        "models.build_neurons",
        "defines a network of units",
        "neurons gate {\n  inputs x1, x2\n  both = step(-1.5 + x1 + x2)\n}",
        grammar="neurons",
        define="models.define_neurons",
    ),
    Verb(
        "learn",
        "training.learn",
        "fits a model to a table",
        "learn m from days with method = tree.",
        grammar="learning",
        serves=TABLES,
        subject=1,
        using=("network",),
    ),
    Verb(
        "gains",
        "questions.gains",
        "gives each column's information gain",
        "gains days given Sky = sun.",
        grammar="learning",
    ),
    Verb("bag", "questions.bag", "counts a text's words", 'bag "To be, or not to be".', grammar="learning"),
    Verb(
        "classify",
        "questions.classify",
        "gives an example's class",
        "classify {Sky: sun, Wind: 5}.",
        grammar="learning",
        using=CLASSIFIERS,
    ),
    Verb(
        "teach",
        "questions.teach",
        "updates a model with one example",
        "teach {Sky: sun} as yes using m.",
        grammar="learning",
        using=CLASSIFIERS,
    ),
    Verb(
        "evaluate",
        "questions.evaluate",
        "scores a model on a table",
        "evaluate days using m.",
        grammar="learning",
        serves=TABLES,
        using=CLASSIFIERS,
    ),
    Verb(
        "crossvalidate",
        "training.crossvalidate",
        "scores a method on rows that it did not learn from",
        "crossvalidate days with method = tree, folds = 2.",
        grammar="learning",
    ),
    Verb("rules", "rules.rules", "adds a decision tree to the program", "rules m as play.", grammar="learning"),
    Verb("describe", "tables.describe", "lists a table's columns", "describe days.", grammar="learning", serves=TABLES),
    Verb(
        "facts", "tables.facts", "makes a large table's facts before they are called", "facts days.", grammar="learning"
    ),
    Verb(
        "save",
        "models.save",
        "writes a table or a learned model",
        'save m to "m.model".',
        grammar="learning",
        serves=("data", "hmm", *CLASSIFIERS),
    ),
    Hook("before_proving", "waiting.make_all_facts"),
    Format("csv", (".csv", ".data"), "tables.load_csv"),
    Format("tsv", (".tsv", ".tab"), "tables.load_tsv"),
    Format("xlsx", (".xlsx", ".xlsm", ".xls", ".ods"), "tables.load_xlsx"),
    Format("model", (".model", ".json"), "models.load"),
    Hook("add_table", "predicates.add_table"),
)
