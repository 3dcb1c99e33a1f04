"""Many visitors in one process: their workspaces, the job queue and the memory budget. No Streamlit here."""
