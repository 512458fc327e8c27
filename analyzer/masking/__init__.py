"""Hides the secrets in what a log holds, because reports get posted.

`masked` takes a whole report, or any other record, and masks every string in it. `Auditor` passes each report through
it, so neither a format nor a new field has to think of secrets. `mask` does the same for one text. Only code that cuts
a text must take care, since half of a secret may no longer be recognised: it uses `analyzer.masking.excerpts`.

A secret is recognised in one of three ways:

- by its own look, such as a vendor's prefix or a long run of random characters (`tokens.py`);
- by its place, such as a URL, a header or a command's flag (`places.py`);
- by the name that it is given, as in `password = "…"`, unless the value is only code (`labels.py`, `values.py`).
"""

from analyzer.masking.records import masked
from analyzer.masking.text import MASK, mask, secret_spans

__all__ = ["MASK", "mask", "masked", "secret_spans"]
