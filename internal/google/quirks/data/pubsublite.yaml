all: {regionalHost: "{region}-pubsublite"}
