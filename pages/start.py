from recsys_core.ui.frame.visit import enter_with_run
from recsys_core.ui.screens.start import show_start

show_start(*enter_with_run("Tastemap"))
