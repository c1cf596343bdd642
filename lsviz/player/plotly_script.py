"""plotly.js, in a form that a browser starts sooner."""

import re


def compiled_early(plotly: bytes) -> bytes:
    """All of plotly.js is inside two arrow functions, and the page stands still while they are compiled.

    Written as `(function`, they are compiled during the download instead, on another thread.
    """
    wrapped = rb'this, \(\) => \{(\s*"use strict";var Plotly=)\(\(\)=>\{(.*)\}\)\);\s*\Z'
    return re.sub(wrapped, rb"this, (function(){\1(function(){\2})));", plotly, count=1, flags=re.DOTALL)
