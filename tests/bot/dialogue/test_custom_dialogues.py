"""Users' own Python, in its real child process, over a scripted line."""

import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest
import pytest_asyncio

from bot.config.folder import open_bot
from bot.dialogue.custom import host
from bot.dialogue.custom.host import DialogueHost
from bot.dialogue.routing import route
from bot.errors import BotError, ConfigError
from telephony.line import Answer
from tests.support.scripted_line import ScriptedLine, converse, presses, says, sure
from tests.support.services import wait_until
from tests.support.tasks import MOVING, catalog_with
from tests.support.values import AGENT

pytestmark = pytest.mark.usefixtures("no_leaked_tasks")

SOURCE = """
import asyncio, atexit, os, re, sqlite3, time

database, log = sqlite3.connect(":memory:"), open(__file__ + ".log", "a")
atexit.register(log.write, "left")

calls, lock, loops = [], asyncio.Lock(), set()

async def counts(line):
    async with lock:
        await asyncio.sleep(0.01)
        calls.append(await asyncio.to_thread(str, line.call_id))
        loops.add(asyncio.get_running_loop())
    await line.say(f"{len(calls)} on {len(loops)}")

async def echoes(line):
    first, second = await line.ask("First?"), await line.ask("Second?")
    await asyncio.to_thread(time.sleep, 0)
    await line.say(f"{first.text or first.key} {second.text or second.key}")

async def reads(line):
    number = await line.read_value("How many?", "number", max=10)
    await line.say(f"{number.value} {line.caller} {line.dialled}")

async def swallows_errors(line):
    while True:
        try:
            await line.ask("Again?")
        except Exception:
            pass

async def swallows_all(line):
    while True:
        try:
            await line.ask("Again?")
        except:
            pass

async def in_a_group(line):
    async with asyncio.TaskGroup() as group:
        group.create_task(line.ask("Well?"))
        group.create_task(asyncio.sleep(600))

async def cleans_up(line):
    try:
        await line.ask("Well?")
    finally:
        await asyncio.sleep(0.01)
        open(__file__ + ".cleaned", "w").close()

async def gives_up_asking(line):
    try:
        await asyncio.wait_for(line.ask("Well?"), 0.05)
    except TimeoutError:
        await line.say("Never mind.")

async def hangs_in_a_thread(line):
    await line.say("Wait.")
    await asyncio.gather(*(asyncio.to_thread(time.sleep, 600) for _ in range(10)))

async def sleeps(line):
    await line.say("Wait.")
    time.sleep(600)

async def spins(line):
    await line.say("Wait.")
    open(__file__ + ".spinning", "w").close()
    while True:
        pass

async def notes(line):
    log.write(database.execute("SELECT 'noted and '").fetchone()[0])

async def holds_the_interpreter(line):
    open(__file__ + ".spinning", "w").close()
    re.match("(x+)+y", "x" * 60)

async def raises(line):
    raise KeyError("what the caller said")

async def exits(line):
    raise SystemExit

async def crashes(line):
    os._exit(3)
"""
NAMES = [line.split()[2].partition("(")[0] for line in (SOURCE + MOVING).splitlines() if line.startswith("async def")]


class WaitingLine(ScriptedLine):
    """Each question waits for the test to answer it."""

    def __init__(self, intent):
        super().__init__([], "en-GB")
        self.inbox = asyncio.Queue()
        self.inbox.put_nowait(sure(intent))

    async def ask(self, *prompts, **options):
        await self.say(*prompts)
        if isinstance(answer := await self.inbox.get(), Exception):
            raise answer
        return answer

    async def until(self, text):
        async with asyncio.timeout(60):
            while text not in self.texts:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


class Site:
    def __init__(self, folder, source=SOURCE + MOVING, names=NAMES):
        (folder / "own.py").write_text(source)
        intents = {name: {"action": "python", "dialogue": f"own.py:{name}"} for name in names}
        self.folder, self.catalog = folder, catalog_with(folder, {"intents": intents})
        self.dialogues = DialogueHost(open_bot(folder))

    async def ring(self, *answers):
        return await converse(self.catalog, *answers, language="en-GB", dialogues=self.dialogues)

    @asynccontextmanager
    async def on_call(self, intent):
        line = WaitingLine(intent)
        line.call = asyncio.create_task(route(line, self.catalog, False, dialogues=self.dialogues))
        try:
            yield line
        finally:
            line.call.cancel()
            await asyncio.gather(line.call, return_exceptions=True)


@pytest_asyncio.fixture(loop_scope="session")
async def site(tmp_path, no_leaked_tasks):
    site = Site(tmp_path)
    yield site
    await site.dialogues.aclose(wait_s=0)


async def test_the_manuals_own_dialogue_runs_and_never_holds_a_caller_who_wants_a_person(site):
    start = (sure("change_address"), says("12345678"), says("yes"))
    line = await site.ring(*start, says("Leeds."), presses("1"))
    assert line.texts[line.said.index("anything_else") - 1].endswith("ending in 7 8.")
    for rest in ([says("Leeds."), says("no")], [presses("0")]):
        assert (await site.ring(*start, *rest)).endings == [AGENT]


async def test_calls_share_a_files_state_and_one_event_loop(site):
    await site.ring(sure("counts"))
    lines = await asyncio.gather(*(site.ring(sure("counts")) for _ in range(3)))
    assert {line.texts[1] for line in lines} == {"2 on 1", "3 on 1", "4 on 1"}


async def test_a_number_that_is_keyed_at_an_open_question_comes_a_key_at_a_time(site):
    assert "7 0" in (await site.ring(sure("echoes"), Answer(number="7012"))).texts


async def test_whatever_a_dialogue_catches_a_person_is_reached_and_a_dead_line_is_final(site):
    for name in ("swallows_errors", "swallows_all", "in_a_group"):
        line = await site.ring(sure(name), presses("0"))
        assert (line.said[1:], line.endings) == (["custom", "transfer"], [AGENT])
        async with site.on_call(name) as line:
            line.inbox.put_nowait(BotError("The carrier stopped sending audio."))
            with pytest.raises(BotError, match="stopped sending"):
                await line.call
        assert line.said == ["greeting", "custom"]


async def test_a_dialogue_can_clean_up_after_the_call_and_give_up_on_a_question(site):
    async with site.on_call("gives_up_asking") as line:
        await line.until("Never mind.")
    await site.ring(sure("cleans_up"), presses("0"))
    await site.dialogues.aclose(wait_s=60)
    assert (site.folder / "own.py.cleaned").exists()


@pytest.mark.parametrize("blocker", ["hangs_in_a_thread", "sleeps", "spins"])
async def test_code_that_blocks_holds_up_neither_a_dialogue_in_progress_nor_a_new_one(site, blocker):
    async with site.on_call("echoes") as earlier:
        await earlier.until("First?")
        async with site.on_call(blocker) as first, site.on_call(blocker) as second:
            await first.until("Wait.")
            await second.until("Wait.")
            for word in ("one", "two"):
                earlier.inbox.put_nowait(says(word))
            await earlier.until("one two")
            assert "3 4" in (await site.ring(sure("echoes"), presses("3"), presses("4"))).texts


async def test_a_process_whose_dialogue_will_not_stop_is_replaced_once_its_other_calls_are_over(site, monkeypatch):
    monkeypatch.setattr(host, "CLEAN_UP_S", 0.05)
    async with site.on_call("echoes") as other:
        await other.until("First?")
        async with site.on_call("spins"):
            await asyncio.to_thread(wait_until, (site.folder / "own.py.spinning").exists)
            (stuck,) = site.dialogues._children
        await asyncio.sleep(0.3)
        assert "1 on 1" in (await site.ring(sure("counts"))).texts
        for key in "12":
            other.inbox.put_nowait(presses(key))
        await other.until("1 2")
    await asyncio.wait_for(stuck.lost.wait(), 60)


async def test_a_file_keeps_its_connection_and_what_it_wrote_outlives_the_process(site, monkeypatch):
    monkeypatch.setattr(host, "_ANSWER_WITHIN_S", 60)
    await site.ring(sure("notes"))
    await site.dialogues.aclose()
    assert (site.folder / "own.py.log").read_text() == "noted and left"


async def test_a_new_call_is_not_given_to_a_process_that_has_seized_up(site, monkeypatch):
    monkeypatch.setattr(host, "_ANSWER_WITHIN_S", 0.3)
    async with site.on_call("holds_the_interpreter"):
        await asyncio.to_thread(wait_until, (site.folder / "own.py.spinning").exists)
        await asyncio.sleep(0.2)
        assert "1 on 1" in (await site.ring(sure("counts"))).texts


async def test_a_dialogue_that_fails_fails_its_own_call_and_quotes_nothing(site):
    for name, message in (
        ("raises", r"^KeyError was raised in \S+own.py, line \d+\.$"),
        ("exits", "SystemExit was raised"),
        ("crashes", "process died"),
    ):
        with pytest.raises(BotError, match=message):
            await site.ring(sure(name))
    assert "1 on 1" in (await site.ring(sure("counts"))).texts


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n1 / 0", "line 2 cannot be loaded"),
        ("def talk(line): ...", "no `async def"),
        ("import os\nos._exit(0)", "own.py crashed"),
    ],
)
async def test_a_dialogue_that_cannot_run_is_refused_at_the_start(tmp_path, source, message):
    with pytest.raises(ConfigError, match=message):
        async with aclosing(Site(tmp_path, source, ["talk"]).dialogues) as dialogues:
            await dialogues.start()


def test_a_missing_file_is_named(tmp_path):
    Site(tmp_path)
    (tmp_path / "own.py").unlink()
    with pytest.raises(ConfigError, match=r"own\.py, which bot\.yaml names: No such file"):
        DialogueHost(open_bot(tmp_path))


async def test_a_dialogue_reads_any_type_of_value(site):
    assert "7 None None" in (await site.ring(sure("reads"), says("twelve"), says("seven"), says("yes"))).texts
