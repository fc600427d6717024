pattern: '[a-zA-Z][-\w.~+%]{2,254}'
kinds:
  topics:
    notFound: {message: 'Resource not found (resource={name}).'}
    needsMask: true
    references:
      schemaSettings.schema: {to: schemas, keep: true, loose: true}
  subscriptions:
    notFound: {message: 'Resource not found (resource={name}).'}
    required: [topic]
    defaults: {ackDeadlineSeconds: 10, messageRetentionDuration: 604800s, expirationPolicy: {ttl: 2678400s}, pushConfig: {}}
    ranges: {ackDeadlineSeconds: [0, 600]}
    references:
      topic: {to: topics, keep: true, loose: true}
      deadLetterPolicy.deadLetterTopic: {to: topics, keep: true, loose: true}
    immutable: [topic, filter, enableMessageOrdering]
    needsMask: true
    methods:
      modifyPushConfig: {set: {pushConfig: '{body.pushConfig}'}}
