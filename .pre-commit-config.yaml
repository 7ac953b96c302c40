# The hooks run the tools in .venv, so they have the versions that pyproject.toml names.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, markdown]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^matcompat/
        pass_filenames: false
      - id: imports
        name: imports run one way
        entry: .venv/bin/lint-imports
        language: system
        files: ^matcompat/
        pass_filenames: false
