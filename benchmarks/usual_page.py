"""The Streamlit page that people usually write for a tree, with default settings: the pages' peer."""

import pandas as pd
import streamlit as st
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier, export_graphviz

import core


@st.cache_data
def load_titanic() -> tuple[pd.DataFrame, pd.Series]:
    table = core.load_dataset("titanic")
    return pd.get_dummies(table.iloc[:, :-1]), table.iloc[:, -1]


X, y = load_titanic()
min_leaf = st.slider("Minimum instances per leaf (-M)", 1, 50, 2)
model = DecisionTreeClassifier(max_depth=4, min_samples_leaf=min_leaf, random_state=0)
st.metric("Held-out accuracy", f"{cross_val_score(model, X, y, cv=10).mean():.2%}")
st.graphviz_chart(export_graphviz(model.fit(X, y), feature_names=X.columns, filled=True))
