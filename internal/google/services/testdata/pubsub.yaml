topic and schema:
  - declare:
      order pubsub/v1:Schema: {type: AVRO, definition: '{"type":"record","name":"Order","fields":[]}'}
      orders pubsub/v1:Topic:
        labels: {team: shop}
        messageRetentionDuration: 86400.000s
        messageStoragePolicy: {allowedPersistenceRegions: [us-west1, us-east1]}
        schemaSettings: {schema: "${order.name}", encoding: JSON}
    calls: [schemas.create, topics.create]
  - set: {orders.messageRetentionDuration: 86400s, orders.messageStoragePolicy.allowedPersistenceRegions: [us-east1, us-west1]}
    calls: []
  - set: {orders.messageRetentionDuration: null, orders.schemaSettings.encoding: BINARY}
    plan: [update orders messageRetentionDuration schemaSettings.encoding]
    calls: [topics.patch]
    holds: {orders: {messageRetentionDuration: null, schemaSettings: {encoding: BINARY}, labels: {team: shop}}}
  - set: {order.definition: &second '{"type":"record","name":"Order","fields":[{"name":"id","type":"string","default":""}]}'}
    plan: [update order definition]
    calls: [schemas.commit]
    holds: {order: {definition: *second, type: AVRO}}
  - drift: {orders: {labels.team: other}}
    plan: [update orders labels.team]
    holds: {orders: {labels: {team: shop}}}
  - set: {order.type: PROTOCOL_BUFFER, order.definition: &proto 'syntax = "proto3"; message Order {}'}
    fails: ReplaceOnChanges("type")
  - set: {order.type: PROTOCOL_BUFFER, order.definition: *proto, order.schemaId: order-proto}
    plan: [replace order schemaId, update orders schemaSettings.schema]
    warns: revisions are lost
    calls: [schemas.create, topics.patch, schemas.delete]

subscription:
  - declare:
      events pubsub/v1:Topic: {}
      dead pubsub/v1:Topic: {}
      worker pubsub/v1:Subscription:
        topic: ${events.name}
        ackDeadlineSeconds: 60
        filter: attributes.kind = "a"
        deadLetterPolicy: {deadLetterTopic: "${dead.name}", maxDeliveryAttempts: 10}
        pushConfig: {pushEndpoint: "https://example.com/push", attributes: {x-goog-version: v1}}
    holds: {worker: {expirationPolicy: {ttl: 2678400s}}}
  - set: {worker.ackDeadlineSeconds: null, worker.retryPolicy: {minimumBackoff: 5s}, worker.pushConfig.pushEndpoint: "https://example.com/new"}
    plan: [update worker ackDeadlineSeconds pushConfig.pushEndpoint retryPolicy]
    calls: [subscriptions.patch]
    holds: {worker: {ackDeadlineSeconds: 10, retryPolicy: {minimumBackoff: 5s, maximumBackoff: 600s}, pushConfig: {pushEndpoint: "https://example.com/new"}}}
  - set: {worker.pushConfig: null}
    plan: [update worker pushConfig]
    holds: {worker: {pushConfig: null}}
  - drift: {worker: {deadLetterPolicy.maxDeliveryAttempts: 5}}
    plan: [update worker deadLetterPolicy.maxDeliveryAttempts]
    holds: {worker: {deadLetterPolicy: {maxDeliveryAttempts: 10}}}
  - set: {worker.enableMessageOrdering: false}
    calls: []
  - set: {worker.filter: attributes.kind = "b", worker.enableMessageOrdering: true}
    plan: [replace worker enableMessageOrdering filter]
    warns: not delivered are lost
    calls: [subscriptions.create, subscriptions.delete]
  - drift: {worker: {topic: _deleted-topic_}}
    plan: [replace worker topic]
  - set: {worker.ackDeadlineSeconds: 601}
    fails: ackDeadlineSeconds
    calls: []

subscription that never expires:
  - declare:
      events pubsub/v1:Topic: {topicId: Events.v1}
      worker pubsub/v1:Subscription: {topic: "${events.name}"}
  - set: {worker.expirationPolicy: {}}
    plan: [update worker expirationPolicy]
    holds: {worker: {expirationPolicy: {ttl: null}}}
