from recsys_core.workspace import Intake

current_intake = Intake
