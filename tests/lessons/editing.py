import pandas as pd


def edited(table, cells=(), rows=()):
    """With cells replaced, as {(row, column): value}, and rows added as the editor adds them."""
    table = table.copy()
    for (row, column), value in dict(cells).items():
        table.loc[row, column] = value
    added = pd.DataFrame([dict.fromkeys(table.columns) | row for row in rows], columns=table.columns, dtype=object)
    return pd.concat([table, added], ignore_index=True) if len(added) else table
