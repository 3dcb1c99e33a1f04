from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.map import show_map

show_map(*enter_with_run("Taste map"))
