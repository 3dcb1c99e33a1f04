from recsys_core.ui.visit import enter

enter("Downloads")
