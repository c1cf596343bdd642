"""From columns and a request to a `Fit`, and what can be said about one.

Making a fit: `fitting` is the way in. `sample` and `problem` check the request, `losses` minimises by way of
`solving`, and `result` holds the answer.

Reading one: `verdicts` and `diagnostics` give its notes, `meaning` its sentence, `equation` its digits and
`working` its matrices. `prediction` and `inverse` take it to new rows.

Choosing one: `compare` tests fits against each other, and `suggest` ranks models in a `contest`.
"""
