"""Inference on Ray Serve. Only `deployments` imports Ray: a call server reaches it over HTTP."""
