"""What each lesson offers: its settings, examples and words. No Streamlit and no mathematics."""
