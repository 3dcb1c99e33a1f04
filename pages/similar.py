from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.map import show_map

visit, run = enter_with_run("Taste map")
visit.view.read_as("subject", "item")  # links of format 1
show_map(visit, run)
