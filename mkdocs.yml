site_name: reasoner
site_dir: build/site
strict: true
use_directory_urls: false
hooks: [tools/manual.py]
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
plugins: [search]
markdown_extensions: [pymdownx.superfences, {toc: {permalink: true}}]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Start: [index.md, install.md, tutorial.md, language.md]
  - Topics:
      [prolog.md, clpfd.md, logic.md, grammars.md, probability.md, chances.md, search.md, planning.md, games.md,
       constraints.md, learning.md, decisions.md, agents.md]
  - Teaching: [checking.md, pictures.md, batches.md]
  - In a program: [python.md, relations.md, mcp.md, extending.md]
  - Reference: [options.md, performance.md, CHANGELOG.md, architecture.md, CONTRIBUTING.md]
