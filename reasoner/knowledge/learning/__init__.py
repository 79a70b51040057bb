"""Tables, written networks of neurons, and what is learned from tables."""

from reasoner.knowledge.table import Format, Hook, ModelKind, Verb

ROWS = (
    ModelKind(
        "data",
        "data",
        "tables.build",
        "defines a table, which is also a predicate",
        "data days {\n  Sky, Wind, Play\n  sun, 3, yes;  rain, 20, no\n}\ndata people from person(Age, Job).",
        define="tables.define",
    ),
    ModelKind(
        "neurons",
        "neurons",
        "models.build_neurons",
        "defines a network of units",
        "neurons gate {\n  inputs x1, x2\n  both = step(-1.5 + x1 + x2)\n}",
        define="models.define_neurons",
    ),
    Verb("learn", "learning", "training.learn", "fits a model to a table", "learn m from days with method = tree."),
    Verb("gains", "learning", "questions.gains", "gives each column's information gain", "gains days given Sky = sun."),
    Verb("bag", "learning", "questions.bag", "counts a text's words", 'bag "To be, or not to be".'),
    Verb("classify", "learning", "questions.classify", "gives an example's class", "classify {Sky: sun, Wind: 5}."),
    Verb(
        "teach", "learning", "questions.teach", "updates a model with one example", "teach {Sky: sun} as yes using m."
    ),
    Verb("evaluate", "learning", "questions.evaluate", "scores a model on a table", "evaluate days using m."),
    Verb(
        "crossvalidate",
        "learning",
        "training.crossvalidate",
        "scores a method on rows that it did not learn from",
        "crossvalidate days with method = tree, folds = 2.",
    ),
    Verb("rules", "learning", "rules.rules", "adds a decision tree to the program", "rules m as play."),
    Verb(
        "describe",
        "learning",
        "tables.describe",
        "lists a table's columns",
        "describe days.",
        applies="tables.is_table",
    ),
    Verb("facts", "learning", "tables.facts", "makes a large table's facts before they are called", "facts days."),
    Verb(
        "save",
        "learning",
        "models.save",
        "writes a table or a learned model",
        'save m to "m.model".',
        applies="models.saves",
    ),
    Hook("before_proving", "waiting.make_all_facts"),
    Format("csv", (".csv", ".data"), "tables.load_csv"),
    Format("tsv", (".tsv", ".tab"), "tables.load_tsv"),
    Format("xlsx", (".xlsx", ".xlsm", ".xls", ".ods"), "tables.load_xlsx"),
    Format("model", (".model", ".json"), "models.load"),
)
