"""Adding a row that another server may be adding at the same moment."""

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite


def insert_if_new(db: Connection, table: Table, **values: object) -> bool:
    insert = postgresql.insert(table) if db.dialect.name == "postgresql" else sqlite.insert(table)
    return bool(db.execute(insert.values(values).on_conflict_do_nothing().returning(*table.primary_key)).first())
