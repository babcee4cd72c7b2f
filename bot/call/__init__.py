"""One call: hearing the caller, taking turns, and playing prompts."""
