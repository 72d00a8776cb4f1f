"""The Streamlit side: controls, the visitor's state, and mounting the player."""
