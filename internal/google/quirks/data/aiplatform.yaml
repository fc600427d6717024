all: {regionalHost: "{region}-aiplatform"}
