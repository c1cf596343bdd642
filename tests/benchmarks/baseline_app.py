"""The peer: an ordinary Streamlit app, from a widget through statsmodels to st.plotly_chart."""

import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import statsmodels.api as sm
import streamlit as st

table = st.cache_data(pd.read_csv)(sys.argv[1])
# Only on request, so that the first page has no more controls than it needs.
model = "models" in st.query_params and st.pills("Model", ["Line", "Polynomial"], default="Polynomial")
degree = 1 if model == "Line" else st.slider("Degree", 0, 20, 3)
table.loc[0, "y"] += st.slider("Move a point", 0, 10_000, 0) / 100

fit = sm.OLS(table.y, np.vander(table.x, degree + 1)).fit()
grid = np.linspace(table.x.min(), table.x.max(), 200)
scatter = go.Scatter if len(table) <= 2_000 else go.Scattergl
figure = go.Figure(
    [
        scatter(x=table.x, y=table.y, mode="markers"),
        go.Scatter(x=grid, y=fit.predict(np.vander(grid, degree + 1))),
    ]
)
st.plotly_chart(figure)
st.write(f"R² {fit.rsquared:.4f}")
