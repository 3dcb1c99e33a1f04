import gc
import threading
import time
import weakref
from dataclasses import replace

import numpy as np
import pytest

import recsys_core as rc
from recsys_core.data import SAMPLES
from recsys_core.evaluation import TuningPlan
from recsys_core.evaluation.recipe import Recipe
from recsys_core.explain import map_of, places
from recsys_core.limits import app_limits
from recsys_core.server import store as store_module
from recsys_core.server.jobs import QUEUE
from recsys_core.server.store import Store
from recsys_core.server.weighing import footprint
from recsys_core.workspace import File, intake, tasks
from recsys_core.workspace.tuning_job import tune
from recsys_core.workspace.workspace import Workspace
from tests.evaluation.worlds import world
from tests.pages.driving import finish_work_ahead


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(tasks, "STORE", Store())
    return tasks.STORE


def finish(workspace):
    if job := workspace.job:
        assert job.done.wait(120)
    finish_work_ahead()
    return workspace.project.run


def visitor(store, data, *recipes):
    workspace = Workspace(connections=[lambda: True])
    store.add(workspace)
    workspace.add_upload("mine.csv", data)
    for recipe in recipes:
        tasks.train(workspace, recipe)
        finish(workspace)
    return workspace


def test_two_visitors_whose_uploads_differ_in_one_row_each_get_their_own(store):
    data = world()
    changed = data.value.copy()
    row = int(
        np.flatnonzero(
            np.isin(data.user * 1000 + data.item, (train := rc.split(data, "random").train).user * 1000 + train.item)
        )[500]
    )
    changed[row] = 6 - changed[row] or 1 if changed[row] != 3 else 1
    visitors = [visitor(store, one, Recipe("biased_mf")) for one in (data, replace(data, value=changed))]
    for workspace in visitors:
        alone = rc.fit("biased_mf", rc.split(workspace.project.data, "random").train)
        np.testing.assert_array_equal(workspace.project.run.model.h, alone.h)
        assert len([key for key in workspace.titles if key not in SAMPLES]) == 1
    assert not np.array_equal(*(workspace.project.run.model.h for workspace in visitors))


def test_runs_on_a_sample_are_shared_and_runs_on_an_upload_never(store):
    data = world()
    one, other = (visitor(store, data, Recipe("ials")) for _ in range(2))
    assert one.project.run is not other.project.run
    for workspace in (one, other):
        workspace.switch_to("shop")
        tasks.train(workspace, Recipe("ials"))
        finish(workspace)
    assert one.project.run is other.project.run


def test_repeated_clicks_start_one_job_and_stop_keeps_the_epochs_so_far(store):
    workspace = visitor(store, rc.load_sample("shop").subset(np.ones(len(rc.load_sample("shop")), bool)))
    tasks.train(workspace, Recipe("bpr", {"epochs": 5000, "factors": 256}))
    job = workspace.job
    tasks.train(workspace, Recipe("bpr", {"epochs": 5000, "factors": 256}))
    assert workspace.job is job
    while not job.stops_itself:
        time.sleep(0.001)
    QUEUE.stop(job)
    assert finish(workspace).algorithm.epochs < 5000
    assert len(workspace.project.runs) == 1


def test_a_failed_training_leaves_earlier_runs_alone(store):
    workspace = visitor(store, world(), Recipe("mf"), Recipe("mf", {"learning_rate": 10}))
    assert workspace.project.failure[1].title == "Diverged"
    assert workspace.project.selected == "Matrix factorisation"


def test_runs_get_distinct_names_and_a_repeat_is_not_kept_twice(store):
    workspace = visitor(store, world(), Recipe("bpr"), Recipe("bpr", seed=1), Recipe("bpr"))
    assert (list(workspace.project.runs), workspace.project.selected) == (["BPR", "BPR 2"], "BPR")


def test_a_job_past_the_budget_is_refused_before_it_starts(store, monkeypatch):
    monkeypatch.setenv("TASTEMAP_JOB_SECONDS", "1")
    workspace = visitor(store, world())
    tasks.train(workspace, Recipe("bpr", {"factors": 512, "epochs": 5000}))
    assert workspace.job is None
    assert workspace.project.failure[1].remedy


def test_an_idle_visitor_is_freed_told_and_can_redo_their_run(store):
    workspace, busy = (visitor(store, world(seed), Recipe("bpr", {"factors": 5}, seed=3)) for seed in (0, 1))
    figures, upload = workspace.project.run.result.summary, weakref.ref(workspace.project.data)
    workspace.last_seen -= 10_000
    store.evict_idle(time.monotonic())
    gc.collect()
    assert upload() is None
    assert workspace.notices[0].title == "Your work was freed"
    assert busy.project.run and not busy.notices
    project = workspace.add_upload("again.csv", world(0))
    tasks.train(workspace, workspace.released[project.key]["BPR"])
    assert finish(workspace).result.summary == figures


def test_freed_runs_that_had_one_name_each_keep_their_settings(store):
    workspace = visitor(store, world())
    for seed in range(3):
        tasks.train(workspace, Recipe("ials", seed=seed))
        finish(workspace)
        workspace.release_runs(workspace.project, ["Implicit ALS"])
    assert [recipe.seed for recipe in workspace.released[workspace.current].values()] == [0, 1, 2]


def test_a_closed_tab_keeps_its_work_until_the_idle_limit(store):
    closed = visitor(store, world())
    closed.connections = []
    store.evict_idle(time.monotonic() + app_limits().idle_seconds - 10)
    assert store.find(closed.key).projects
    store.evict_idle(time.monotonic() + app_limits().idle_seconds + 10)
    assert store.find(closed.key) is None and not closed.projects


def test_what_collections_pass_over_holds_no_work_and_goes_with_its_visitor(store):
    session = Workspace()
    session.itself, left = session, weakref.ref(session)
    store.spare_the_collector()
    store.add(session)
    cycle = Workspace()
    cycle.itself, work = cycle, weakref.ref(cycle)
    store.spare_the_collector()
    del session, cycle
    gc.collect()
    assert work() is None and left() and gc.get_freeze_count()
    store.evict_idle(time.monotonic() + app_limits().idle_seconds + 10)
    gc.collect()
    assert left() is None


def test_a_sweep_that_fails_is_followed_by_the_next(store, monkeypatch):
    workspace = visitor(store, world())
    workspace.last_seen -= 10_000
    with monkeypatch.context() as patched:
        patched.setattr(workspace, "give_up", lambda *_: 1 / 0)
        store.sweep()
    store.sweep()
    assert not workspace.projects


def test_past_their_budget_a_visitor_loses_their_earliest_runs_first(store, monkeypatch):
    monkeypatch.setenv("TASTEMAP_VISITOR_MB", "3")
    workspace = visitor(store, world(), *(Recipe("ials", {"factors": 256, "epochs": 1}, seed) for seed in range(6)))
    seeds = [run.seed for run in workspace.project.runs.values()]
    assert 1 <= len(seeds) < 6 and seeds == list(range(6))[-len(seeds) :]
    assert footprint(workspace.project) <= 3e6
    assert sorted(recipe.seed for recipe in workspace.released[workspace.current].values()) == list(
        range(6 - len(seeds))
    )
    assert workspace.notices


def heavy(seed):
    return world(seed), Recipe("ials", {"factors": 256, "epochs": 1})


def test_past_the_total_budget_the_disconnected_go_first(store, monkeypatch):
    present, gone, also_present = (visitor(store, *heavy(seed)) for seed in range(3))
    gone.connections, gone.last_seen = [], gone.last_seen - 60
    monkeypatch.setattr(store_module, "MEGABYTE", 2.5 * footprint(present.project) / app_limits().total_mb)
    store.enforce_budgets()
    assert not gone.projects
    assert all(one.project.run and not one.notices for one in (present, also_present))


def test_a_tab_that_is_reloading_keeps_its_screen_while_others_have_earlier_runs(store, monkeypatch):
    reloading = visitor(store, world(0), Recipe("popularity"))
    other = visitor(store, world(1), *(Recipe("biased_mf", {"factors": factors}) for factors in (200, 2)))
    reloading.connections = []
    monkeypatch.setattr(store_module, "_LARGE_SHARE", 1)
    for one in (reloading, other):
        one.forget_caches()
    total = footprint([reloading.belongings(), other.belongings()])
    monkeypatch.setattr(store_module, "MEGABYTE", 0.9 * total / app_limits().total_mb)
    store.enforce_budgets()
    assert reloading.project.run and not reloading.project.sample and not reloading.notices
    assert len(other.project.runs) == 1


def test_a_heavy_job_borrows_from_the_store_but_empties_no_screen(store, monkeypatch):
    present, gone = (visitor(store, world(seed), Recipe("popularity"), Recipe("mf")) for seed in range(2))
    gone.connections, gone.last_seen = [], gone.last_seen - 60
    megabyte = int(1.1 * footprint([present.belongings(), gone.belongings()]) / app_limits().total_mb)
    monkeypatch.setattr(store_module, "MEGABYTE", megabyte)
    store.make_way_for(0.5 * app_limits().job_mb * megabyte)
    assert len(present.project.runs) == len(gone.project.runs) == 2
    store.make_way_for(app_limits().job_mb * megabyte)
    assert not gone.projects and not present.project.sample and len(present.project.runs) == 1


def test_making_room_keeps_a_map_and_changes_no_score(store):
    workspace = visitor(store, world(), Recipe("biased_mf"))
    run = workspace.project.run
    plane, scores, before = map_of(run), run.model.score_rows(np.arange(5)), footprint(run)
    workspace.forget_caches()
    assert footprint(run) < before and map_of(run) is plane
    np.testing.assert_array_equal(run.model.score_rows(np.arange(5)), scores)


def test_among_the_connected_the_largest_goes_first_however_recently_seen(store, monkeypatch):
    small = [visitor(store, world(seed), Recipe("popularity")) for seed in range(3)]
    large = visitor(store, *heavy(3))
    for one in (*small, large):
        one.forget_caches()
    total = footprint([one.project for one in (*small, large)])
    monkeypatch.setattr(store_module, "MEGABYTE", 0.9 * total / app_limits().total_mb)
    store.enforce_budgets()
    assert not large.projects and large.notices
    assert all(one.project.run and not one.notices for one in small)


def test_tuning_makes_a_normal_run_of_the_best(store):
    workspace = visitor(store, world())
    tune(workspace, TuningPlan(Recipe("biased_mf", {"epochs": 2}), {"epochs": (5, 50)}, 0))
    assert finish(workspace).algorithm.epochs == 50
    assert workspace.project.selected == "Biased matrix factorisation, tuned"


def uploading(store, monkeypatch, data):
    monkeypatch.setattr(intake, "STORE", store)
    workspace = Workspace(connections=[lambda: True])
    store.add(workspace)
    taking = intake.Intake(workspace)
    taking.open(File.of("mine.csv", data.to_frame().to_csv(index=False).encode()))
    taking.catch_up()
    return taking


def test_a_full_server_refuses_a_newcomer_rather_than_empty_an_equal_s_screen(store, monkeypatch):
    first = uploading(store, monkeypatch, world(0)).workspace
    monkeypatch.setattr(store_module, "MEGABYTE", 1.5 * first.bytes_on_screen() / app_limits().total_mb)
    second = uploading(store, monkeypatch, world(1))
    assert "Other visitors" in second.unsettled.reading.problem
    assert not first.project.sample and not first.notices
    first.connections, first.last_seen = [], first.last_seen - 60
    second.start_over()
    second.catch_up()
    assert not second.unsettled and not second.workspace.project.sample


def test_data_past_one_visitor_s_budget_is_refused_with_its_controls(store, monkeypatch):
    monkeypatch.setattr(intake, "MEGABYTE", 100)
    refused = uploading(store, monkeypatch, world()).unsettled.reading
    assert "one visitor may keep" in refused.problem and refused.guesses and refused.dataset is None


def test_a_new_run_s_map_is_laid_out_once_and_before_any_page_asks(store, monkeypatch):
    begun, may_end, makers = threading.Event(), threading.Event(), []

    def lay_out(model, items):
        makers.append(threading.current_thread().name)
        begun.set()
        assert may_end.wait(10)
        return "a map"

    monkeypatch.setattr(places, "lay_out", lay_out)
    workspace = visitor(store, world())
    tasks.train(workspace, Recipe("ials"))
    assert begun.wait(120)
    threading.Timer(0.1, may_end.set).start()
    assert map_of(workspace.project.run) == "a map"
    assert makers == ["tastemap-job"]


def test_a_server_is_busy_while_several_visitors_are_clicking(store):
    first, second = Workspace(), Workspace()
    store.add(first)
    assert not store.is_busy()
    store.add(second)
    assert store.is_busy()
    first.last_seen -= 10
    assert not store.is_busy()
