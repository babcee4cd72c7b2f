"""Whole calls with the real models, in virtual time."""

import asyncio

import pytest

from asr.hypotheses import bare
from asr.language import LanguageChoice
from bot.call.messages import PartialResult
from bot.call.replay import replay_audio
from bot.inference.backend import Inference
from bot.inference.scheduler import Scheduler
from telephony.audio import Audio
from telephony.events import HangUp, Key, Play
from tests.support.sounds import click, cough, hiss, joined, music, tones, trimmed
from tests.support.values import BALANCE, FREEZE, heard
from tests.support.virtual_call import VirtualCall, virtual_call

ENGLISH = LanguageChoice("en-GB")
NOISES = {
    "silence": Audio.silence(2000),
    "hiss": hiss(2000, 0.1),
    "click": joined(hiss(1000), click(), hiss(1000)),
    "keypad tone": joined(hiss(500), tones(400, 770, 1336), hiss(1000)),
    "hold music": music(4000),
}


@pytest.mark.parametrize("noise", NOISES)
async def test_noise_has_no_intent_and_the_caller_is_asked_again(bank, running, noise):
    assert await replay_audio(running.inference, NOISES[noise], ENGLISH) is None
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(NOISES[noise])
        await call.wait(5000)
    assert call.said == ["greeting", "no_input"]
    assert call.answers[0].speech is None


async def test_replay_gives_no_intent_for_a_voice_that_says_no_words(speak):
    class Wordless:
        async def run(self, jobs, beam):
            return [heard("") for _ in jobs]

    inference = Inference(Scheduler(Wordless(), concurrency=1, batch_size=1, capacity=4), None)
    assert await asyncio.wait_for(replay_audio(inference, speak(BALANCE), ENGLISH), 60) is None


async def test_a_real_thank_you_gets_through(running, speak):
    assert bare((await replay_audio(running.inference, speak("Thank you."), ENGLISH)).text) == "thankyou"


async def test_a_150_ms_word_is_a_turn(bank, running, speak):
    # Played fast, and cut short.
    word = Audio(trimmed(speak("No.")).samples[: 200 * 8], 8000).resampled(6000).samples
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(joined(hiss(500), Audio(word, 8000).faded()))
        await call.wait(2000)
    assert any(bare(h.text).startswith("n") for h in call.answers[0].speech.hypotheses)


async def test_a_file_and_a_call_give_the_same_hypothesis_and_intent(bank, running, speak):
    by_file = await replay_audio(running.inference, speak(FREEZE), ENGLISH)
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(speak(FREEZE))
        await call.wait(2000)
    by_call = call.answers[0].speech
    assert bare(by_call.text) == bare(by_file.text)
    assert by_call.prediction.intent == by_file.prediction.intent == "freeze"
    assert any(isinstance(event, PartialResult) for event in call.events)


async def test_a_request_with_a_pause_in_it_is_classified_whole(bank, running, speak):
    request = joined(trimmed(speak("I want to cancel")), hiss(900), speak("my direct debit."))
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(request)
        await call.wait(2000)
    assert call.said == ["greeting", "reply.direct_debit", "anything_else"]
    assert "cancel" in call.answers[0].speech.text


async def test_replay_hears_a_phrase_at_second_2_and_again_after_90_s_of_noise(running, speak):
    audio = joined(hiss(2000, 0.005), speak("I have a question."), hiss(90_000, 0.005), speak(BALANCE))
    result = await replay_audio(running.inference, audio, ENGLISH)
    assert "question" in result.text
    assert result.prediction.intent == "balance"


async def test_a_request_at_the_end_of_more_than_30_s_of_speech_is_understood(running, speak):
    story = speak(
        "Good morning, I hope you are well today. I was out walking the dog this morning, down by the river, and the "
        "weather was really lovely for once. Then I met my neighbour, and we talked for ages about her garden, and her "
        "grandchildren, and the new bakery on the corner. After that I went home and made some soup for lunch, and I "
        "listened to the radio for a while, because there was a very good programme on about birds. My sister rang "
        "too, and she says that she might come and stay at the weekend, if the trains are running. "
        "Anyway, I must not keep you, because I know that you are very busy at this time of the day."
    )
    assert story.duration_ms > 30_000
    result = await replay_audio(running.inference, joined(story, speak(FREEZE)), ENGLISH)
    assert "river" in result.text
    assert result.prediction.intent == "freeze"


@pytest.mark.parametrize("delay_ms", [200, 700])
async def test_the_bots_own_echo_neither_interrupts_nor_is_classified(bank, running, speak, delay_ms):
    async with virtual_call(bank, running, echo_delay_ms=delay_ms) as call:
        await call.listen()
        await call.wait(1000)
        await call.speak(speak(BALANCE))
        await call.wait(1500)
        await call.listen()
        await call.wait(3000)
    assert call.said == ["greeting", "reply.balance", "anything_else"]
    assert (call.clears, len(call.answers)) == (0, 1)


@pytest.mark.parametrize("echo_delay_ms", [None, 200])
async def test_speech_interrupts_a_prompt_even_over_its_echo(bank, running, speak, echo_delay_ms):
    async with virtual_call(bank, running, echo_delay_ms=echo_delay_ms) as call:
        await call.wait(1000)
        await call.speak(Audio(speak(FREEZE).samples[:4800], 8000))
        assert (call.clears, call.playback.busy) == (1, False)
        assert sum(isinstance(command, Play) for command in call.commands) == 1
        await call.speak(Audio(speak(FREEZE).samples[4800:], 8000))
        await call.wait(2000)
    assert not call.answers[0].prompt_heard
    assert call.said[1] == "reply.freeze"


@pytest.mark.parametrize("after_ms", [100, 900])
async def test_the_reply_plays_in_full_despite_a_cough(bank, running, speak, after_ms):
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(joined(speak(BALANCE), hiss(after_ms), cough()))
        await call.wait(2500)
        await call.listen()
        await call.speak(speak("No, thank you."))
        await call.wait(1500)
    assert set(call.said) == {"greeting", "reply.balance", "anything_else", "goodbye"}
    assert call.answers[-1].prompt_heard


async def test_the_goodbye_is_played_to_its_end_before_hanging_up(bank, running):
    async with virtual_call(bank, running) as call:
        await call.listen()
        for key in "552":
            call.line.receive(Key(key))
            await call.wait(1600 if key == "5" else 1000)
        assert call.said[-1] == "goodbye"
        clears = call.clears
        while call.playback.busy:
            assert call.line.ending is None
            await call.wait(20)
        await call.wait(20)
    assert (call.line.ending, call.clears) == (HangUp(), clears)


async def test_the_bot_answers_in_the_language_that_it_detects(bank, running, speak):
    async with virtual_call(bank, running, bank.bot.config.call_language()) as call:
        await call.listen()
        await call.speak(speak("Ich habe eine Frage zu meinem Konto und zu meiner Karte.", "de-DE"))
        await call.wait(2000)
    assert call.events[-1].prompts[0].language == "de-DE"


async def test_speech_that_continues_a_secret_answer_is_concealed_too(bank, running, speak):
    call = VirtualCall(bank, running.inference, LanguageChoice("en-GB"), None)
    question = bank.catalog.prompts["en-GB"]["no_match"]

    async def dialogue():
        await call.line.ask(secret=True)
        return await call.line.ask(question)

    asking = asyncio.create_task(dialogue())
    await call.speak(speak("The password is swordfish."))
    while not call.answers:
        await call.wait(100)
    await call.speak(speak("At least I think that it is."))
    await call.wait(2500)
    answer = await asking
    assert answer.continues and "password" in answer.speech.text
    assert "password" not in str(call.events)


async def test_a_caller_can_have_it_slower_and_be_waited_for(bank, running, speak):
    async with virtual_call(bank, running) as call:
        await call.listen()
        await call.speak(speak("Could you speak more slowly, please?"))
        await call.wait(1500)
        usual, slow = (len(command.mulaw) for command in call.commands if isinstance(command, Play))
        assert slow == pytest.approx(usual / 0.75, abs=2)
        await call.listen()
        await call.speak(speak("Hold on a moment, please."))
        await call.wait(40_000)
        assert call.said[-1] == "take_your_time"
        await call.wait(15_000)
    assert call.said[-2:] == ["take_your_time", "open_question"]
