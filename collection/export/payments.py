"""Whom to pay. This names people, so it is never put in a data set."""

from dataclasses import dataclass

from sqlalchemy import func, select

from collection.campaign import Campaign
from collection.status import iso_time, with_tasks_done
from collection.store import Store
from collection.tables import participants, samples
from collection.values import FINISHED, USABLE, Stage


@dataclass(frozen=True)
class Payment:
    reference: str
    source: str
    study_id: str
    session_id: str
    language: str
    outcome: str
    completion_code: str
    tasks_done: int
    usable_samples: int
    finished_at: str


def payments(store: Store, campaign: Campaign) -> list[Payment]:
    """Those who completed, and those who stopped early having recorded something, whatever the checks found."""
    usable = select(func.count()).where(samples.c.participant == participants.c.id, samples.c.status.in_(USABLE))
    query = with_tasks_done((participants.c.campaign == campaign.name) & participants.c.stage.in_(FINISHED))
    query = query.add_columns(usable.scalar_subquery().label("usable")).order_by(participants.c.finished_at)
    with store.engine.connect() as db:
        return [
            Payment(
                *(row.reference, row.source, row.study_id, row.session_id, row.language, row.stage),
                *(campaign.completion_codes.get(row.stage, ""), row.tasks_done, row.usable, iso_time(row.finished_at)),
            )
            for row in db.execute(query)
            if row.stage == Stage.COMPLETED or row.tasks_done
        ]
