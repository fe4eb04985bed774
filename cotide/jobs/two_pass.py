"""The default model's job: summarise each epoch, fit the whole history, then give each epoch's results."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache, partial

from analytics.epoch import Epoch
from analytics.model import History, fit_history
from analytics.numbering import numbering
from analytics.periods import Period
from analytics.progress import Progress
from analytics.settings import Settings
from analytics.summary import Summaries, summarise
from analytics.topics.history import MOST_TOPICS
from cotide.jobs.archives import Archive
from cotide.jobs.online import Report
from cotide.jobs.schedule import Schedule
from cotide.state.schemas import SUMMARY
from cotide.tables.runs import FittedEpoch


def run_two_pass(
    schedule: Schedule,
    settings: Settings,
    fingerprint: Callable[[Period, Epoch], str],
    archive: Archive,
    pool: Executor | None,
    progress: Progress,
    owner: str,
) -> Report:
    """Does nothing more than read the epochs if the archive holds the results of just this data."""
    periods = schedule.periods
    report = Report(epochs=len(periods))
    with progress.task("Reading the epochs", len(periods)) as advance, report.timing("pull"):
        for period in periods:
            epoch = schedule.pull(period)
            if not archive.reuse_summary(period.index, mark := fingerprint(period, epoch)):
                archive.add_summary(period.index, mark, SUMMARY.pack(summarise(epoch, pool)))
                report.summarised += 1
            del epoch
            advance(1)
    if archive.is_current(periods):
        return report

    summaries = Summaries(len(periods), lambda index: SUMMARY.unpack(archive.summary(index)))
    with progress.task(f"Fitting {owner}", 1) as advance, report.timing("model"):
        history = fit_history(summaries, settings, pool, advance)
        ids = numbering(history, archive.earlier_fit(periods))
    with (
        progress.task("Storing the results", len(periods)) as advance,
        report.timing("write"),
        archive.replacing(len(periods), ids) as add,
    ):
        for period, (summary, fit) in zip(periods, history.epochs(), strict=True):
            texts = cache(partial(_texts, schedule, period))
            add(FittedEpoch(period, summary, fit and ids.applied_to(fit), schedule.corpus.names, texts))
            advance(1)
    report.fitted = len(periods)
    _tell_of_limits(history, settings, progress)
    return report


def _texts(schedule: Schedule, period: Period) -> list[str]:
    return schedule.pull(period).texts


def _tell_of_limits(history: History, settings: Settings, progress: Progress) -> None:
    if history.communities.bound:
        progress.notice("The data shows more communities than --communities allows, so some are joined.")
    if (found := len(history.topics.topics)) >= (settings.topics or MOST_TOPICS):
        progress.notice(f"The topics have reached their bound of {found}: a higher --topics may find more.")
    if not history.topics.converged:
        progress.notice(
            f"Not converged: the topics were still improving after {settings.sweeps} sweeps. "
            "Fit anew with more --sweeps."
        )
