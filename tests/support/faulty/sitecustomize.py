"""On a real server's PYTHONPATH, this makes its next recognitions do what the file named by FAULT_FILE says."""

import os
import sys

if "--multiprocessing-fork" in sys.orig_argv:
    import threading
    from pathlib import Path

    from asr.hypotheses import Hypothesis
    from asr.recogniser import Recognition
    from bot.inference import worker_process

    def load_faulty(plan, load=worker_process.loaded):
        engine = load(plan)

        def recognise(jobs, beam, real=engine._recognise):
            fault = Path(os.environ["FAULT_FILE"]).read_text()
            if fault == "raise":
                raise RuntimeError("The recogniser broke.")
            if fault == "hang":
                Path(os.environ["FAULT_FILE"]).write_text("")
                threading.Event().wait()
            return (
                [Recognition((Hypothesis(fault, 1),), job.speech.language) for job in jobs]
                if fault
                else real(jobs, beam)
            )

        engine._recognise = recognise
        return engine

    worker_process.loaded = load_faulty
