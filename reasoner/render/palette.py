"""The colours of every picture. They stay apart for colour-blind readers, and each also differs in weight."""

INK = "#1f2933"
FAINT = "#5f6b7a"
RULE = "#c5ccd6"
STROKES = {"": FAINT, "main": "#0b5fa5", "seen": FAINT, "bad": "#b3401e"}
FILLS = {"": "#ffffff", "main": "#cfe5f8", "seen": "#eef0d9", "bad": "#fbdccf"}
CURVES = ("#0b5fa5", "#d9730d", "#1b8a6b", "#b5559a", "#6b5bd1", "#7a6a2c")
