# The Python stack that the benchmark compares with, and its linter and type checker.
channels: [conda-forge]
dependencies:
  - python=3.12
  - fastcluster=1.3
  - nltk=3.10
  - orjson=3.12
  - pandas=3.0
  - polars=1.44
  - scikit-learn=1.9
  - mypy>=1.20
  - ruff=0.16
