"""The app that most people write, as the peer in the browser."""

import io

import numpy as np
import pandas as pd
import plotly.express as px
import statsmodels.api as sm
import streamlit as st
from sklearn.model_selection import train_test_split


@st.cache_data
def read(content: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content))


if file := st.file_uploader("CSV"):
    frame = read(file.getvalue())
    x, y = frame.columns[0], frame.columns[-1]
    train, test = train_test_split(
        frame, test_size=st.slider("Test share", 5, 50, 20) / 100, random_state=0
    )
    fit = sm.OLS(train[y], sm.add_constant(train[x])).fit()
    predicted = fit.predict(sm.add_constant(frame[x]))
    rows = frame.assign(
        part=np.where(frame.index.isin(test.index), "test", "train"), residual=frame[y] - predicted
    )
    st.metric("Test RMSE", np.sqrt(np.mean(rows["residual"][test.index] ** 2)))
    st.plotly_chart(px.scatter(rows, x=x, y=y, color="part"))
    st.plotly_chart(px.scatter(rows, x=x, y="residual", color="part"))
