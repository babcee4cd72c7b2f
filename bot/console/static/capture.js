// On the audio thread: the microphone as 16-bit samples, 20 ms at a time.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    frame = new Int16Array(Math.round(sampleRate / 50));
    filled = 0;

    process([[samples = new Float32Array(128)]]) {
      for (const sample of samples) {
        this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.filled === this.frame.length) {
          this.port.postMessage(this.frame.slice());
          this.filled = 0;
        }
      }
      return true;
    }
  },
);
