all: {evidence: judgment, regionalHost: "{region}-pubsublite"}

holdings:
  evidence: judgment model-labelled
  data: [Reservation, Topic]
  none: [Subscription]
