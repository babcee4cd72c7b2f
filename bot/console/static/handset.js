// A telephone's two ends in a browser: the microphone, and the bot's voice played in order, with its marks.

const LINE_RATE = 8000;

export class Handset {
  // It must be made while a click is being handled, or the browser keeps it silent.
  #context = new AudioContext();
  #microphone = null;
  #playing = new Set();
  #marks = new Map();
  #busyUntil = 0;

  get rate() {
    return Math.round(this.#context.sampleRate);
  }

  // Resolves once the microphone is open. `take` then gets each frame.
  async listen(take) {
    await this.#context.audioWorklet.addModule("/static/capture.js");
    const audio = { echoCancellation: true, noiseSuppression: false, channelCount: 1 };
    this.#microphone = await navigator.mediaDevices.getUserMedia({ audio });
    if (this.#context.state === "closed") return this.close();
    const capture = new AudioWorkletNode(this.#context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    capture.port.onmessage = (event) => take(event.data);
    this.#context.createMediaStreamSource(this.#microphone).connect(capture).connect(this.#context.destination);
  }

  play(bytes) {
    if (!bytes.byteLength) return;
    const samples = Float32Array.from(new Int16Array(bytes), (sample) => sample / 32768);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: LINE_RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    const start = Math.max(this.#busyUntil, this.#context.currentTime);
    source.connect(this.#context.destination);
    source.onended = () => this.#playing.delete(source);
    source.start(start);
    this.#playing.add(source);
    this.#busyUntil = start + buffer.duration;
  }

  // Calls `reached` once all that has been sent so far is played, or cleared.
  mark(reached) {
    const pass = () => this.#marks.delete(pass) && reached();
    this.#marks.set(pass, setTimeout(pass, 1000 * (this.#busyUntil - this.#context.currentTime)));
  }

  clear() {
    this.#playing.forEach((source) => source.stop());
    this.#busyUntil = 0;
    [...this.#marks.keys()].forEach((pass) => pass());
  }

  close() {
    this.#marks.clear();
    this.#microphone?.getTracks().forEach((track) => track.stop());
    if (this.#context.state !== "closed") this.#context.close();
  }
}
