"""Turns existing operators into specs, and proves which of their files a spec reproduces."""
