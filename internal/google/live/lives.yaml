# What `make live` can take through its life, by type. None of these costs more than cents.
# `needs` is made first and deleted last. In inputs, $needs stands for its output `name`, and $id for a unique word.
pubsub/v1:Topic:
  create: {labels: {stage: one}}
  update: {labels: {stage: two}, messageRetentionDuration: 3600s}
pubsub/v1:Subscription:
  needs: pubsub/v1:Topic
  create: {topic: $needs, ackDeadlineSeconds: 20}
  update: {ackDeadlineSeconds: 30}
storage/v1:Bucket:
  create: {location: US, labels: {stage: one}}
  update: {labels: {stage: two}, versioning: {enabled: true}}
secretmanager/v1:Secret:
  create: {replication: {automatic: {}}, labels: {stage: one}}
  update: {labels: {stage: two}}
iam/v1:ServiceAccount:
  create: {displayName: one}
  update: {displayName: two}
compute/v1:Network:
  create: {autoCreateSubnetworks: false, routingConfig: {routingMode: REGIONAL}}
  update: {routingConfig: {routingMode: GLOBAL}}
compute/v1:Subnetwork:
  needs: compute/v1:Network
  create: {network: global/networks/$needs, region: us-central1, ipCidrRange: 10.77.0.0/24}
  update: {privateIpGoogleAccess: true}
compute/v1:Firewall:
  needs: compute/v1:Network
  create: {network: global/networks/$needs, sourceRanges: [10.77.0.0/24], allowed: [{IPProtocol: tcp, ports: ["80"]}]}
  update: {priority: 900}
bigquery/v2:Dataset:
  create: {datasetReference: {datasetId: purlin_live_$id}, location: US, description: one}
  update: {description: two}
artifactregistry/v1:Repository:
  create: {location: us-central1, format: DOCKER, description: one}
  update: {description: two}
