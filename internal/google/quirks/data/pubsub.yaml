types:
  Topic:
    evidence: judgment
    listsWhole: true
    replaceWarning: the messages that the old topic retains are lost, and its subscriptions get no more
    createOnly: [tags]
    unordered: [messageStoragePolicy.allowedPersistenceRegions]
  Subscription:
    evidence: judgment
    listsWhole: true
    replace: [topic, filter, enableMessageOrdering]
    replaceWarning: the messages that the old subscription has not delivered are lost, and the new one gets only those published after it is made
    createOnly: [tags]
    echoed: [filter]
    fields:
      - {path: ackDeadlineSeconds, min: 0, max: 600, assumed: "10", synonyms: [["0", "10"]]}
      - {path: messageRetentionDuration, assumed: 604800s}
      - {path: deadLetterPolicy.maxDeliveryAttempts, assumed: "5", min: 0, max: 100}
      - {path: expirationPolicy.ttl, assumed: "2678400s"}
    also:
      # A write's reply shows them, and no read does.
      - {evidence: recording pubsub-subscription.log, unread: [pushConfig.attributes]}
  Schema:
    evidence: judgment
    createOnly: [type] # Terraform commits a revision, so a replacement is the user's to ask for
    replaceWarning: the schema's revisions are lost, and a topic that still names the old schema refuses every message
    echoed: [definition]
    setters:
      - {method: commit, sets: [{path: definition, as: schema.definition}, {path: type, as: schema.type}]}

collections:
  projects.topics: {evidence: judgment, idPattern: '[a-zA-Z][-\w.~+%]{2,254}'}
  projects.subscriptions: {evidence: judgment, idPattern: '[a-zA-Z][-\w.~+%]{2,254}'}
  projects.schemas: {evidence: judgment, idPattern: '[a-zA-Z][-\w.~+%]{2,254}'}

holdings:
  evidence: judgment model-labelled
  data: [Snapshot, Subscription]
  none: [Schema, Topic]
