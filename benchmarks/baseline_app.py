"""The baseline: the perceptron page the usual Streamlit way, with a rerun and st.plotly_chart for each step."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st


@st.cache_data
def train(rate: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    y = np.resize([1, -1], 30)
    X = rng.normal(size=(30, 2)) + y[:, None]
    weights = [np.array([-2.0, 2.0, 1.0])]
    for row in np.tile(np.arange(30), 4):
        x = np.append(X[row], 1)
        weights.append(weights[-1] + rate * y[row] * x * (y[row] * (weights[-1] @ x) <= 0))
    return X, y, np.array(weights)


st.set_page_config(layout="wide")
X, y, weights = train(float(st.sidebar.text_input("Learning rate η", "0.5")))
if st.sidebar.button("Next step"):
    st.session_state.step = st.session_state.get("step", 0) + 1
step = st.session_state.get("step", 0)
w1, w2, b = weights[step % len(weights)]
predicted = np.where(X @ [w1, w2] + b >= 0, 1, -1)
ends = np.array([-4.0, 4.0])
line = -(w1 * ends + b) / w2


def markers(rows: np.ndarray, **style: object) -> go.Scatter:
    return go.Scatter(x=X[rows, 0], y=X[rows, 1], mode="markers", marker=style)


plane = go.Figure(
    [
        *(
            go.Scatter(x=[*ends, 4, -4], y=[*line, edge, edge], fill="toself", mode="none")
            for edge in (-99, 99)
        ),
        go.Scatter(x=ends, y=line, mode="lines"),
        markers(y > 0, size=14),
        markers(y < 0, size=14, symbol="square"),
        markers(predicted != y, size=22, symbol="circle-open"),
        markers(np.arange(30) == step % 30, size=30, symbol="circle-open"),
        go.Scatter(x=[0, w1], y=[0, w2], marker={"symbol": "arrow", "angleref": "previous", "size": 16}),
    ],
    {"xaxis": {"range": ends}, "yaxis": {"range": ends}, "height": 560},
)
counts = [[int(((y == true) & (predicted == guess)).sum()) for guess in (1, -1)] for true in (1, -1)]
matrix = go.Figure(go.Heatmap(z=counts, texttemplate="%{z}", showscale=False), {"height": 260})
mistakes = go.Figure(go.Bar(y=np.diff(weights, axis=0).any(1).reshape(4, 30).sum(1)), {"height": 260})

st.write(f"Row {step % 30 + 1} is tested.")
left, right = st.columns(2)
right.latex(rf"w \cdot x + b = {w1:.3f} x_1 + {w2:.3f} x_2 + {b:.3f}")
for place, figure, key in zip((left, *right.columns(2)), (plane, mistakes, matrix), "abc", strict=True):
    place.plotly_chart(figure.update_layout(title=f"step {step}"), key=key)
