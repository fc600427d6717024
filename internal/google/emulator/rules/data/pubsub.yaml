pattern: '[a-zA-Z][-\w.~+%]{2,254}'
kinds:
  topics:
    notFound: {message: 'Resource not found (resource={name}).'}
    needsMask: true
    transforms: {messageRetentionDuration: duration}
    references:
      schemaSettings.schema: {to: schemas, keep: true, loose: true}
  subscriptions:
    notFound: {message: 'Resource not found (resource={name}).'}
    required: [topic]
    defaults:
      ackDeadlineSeconds: 10
      messageRetentionDuration: 604800s
      expirationPolicy: {ttl: 2678400s}
      pushConfig: {}
      deadLetterPolicy?.maxDeliveryAttempts: 5
      retryPolicy?.minimumBackoff: 10s
      retryPolicy?.maximumBackoff: 600s
    ranges: {ackDeadlineSeconds: [0, 600], deadLetterPolicy.maxDeliveryAttempts: [0, 100]}
    transforms: {messageRetentionDuration: duration, expirationPolicy.ttl: duration}
    inputOnly: [pushConfig.attributes]
    references:
      topic: {to: topics, keep: true, loose: true}
      deadLetterPolicy.deadLetterTopic: {to: topics, keep: true, loose: true}
    immutable: [topic, filter, enableMessageOrdering]
    needsMask: true
    methods:
      modifyPushConfig: {set: {pushConfig: '{body.pushConfig}'}}
  schemas:
    required: [type, definition]
    computed: {revisionId: '{revision}', revisionCreateTime: '{now}'}
    immutable: [type]
    methods:
      commit:
        check: {required: [body.schema.type, body.schema.definition]}
        set: {type: '{body.schema.type}', definition: '{body.schema.definition}'}
