"""The entry point for `streamlit run app.py`, which recognises only a literal `app = st.App(...)`."""

import streamlit as st

from lsviz.ui import server

app = st.App(server.SCRIPT, **server.wiring())
