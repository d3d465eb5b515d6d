"""The pages: plain ES modules with no build step."""
