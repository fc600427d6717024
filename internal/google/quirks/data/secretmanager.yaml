all:
  evidence: judgment
  createOnly: [tags] # no tag is worth a secret's versions
  also: [{evidence: terraform google_secret_manager_regional_secret, regionalHost: "secretmanager.{region}.rep"}]
types:
  Secret:
    evidence: judgment
    listsWhole: true
    # The kind of replication and its places are fixed. Its encryption keys are not.
    replace: ["replication.userManaged.replicas[*].location"]
    replaceWarning: &lost every version of the secret is destroyed with it, and the new secret has none
    echoed: [annotations]
    unread: &unread [rotation.nextRotationTime] # each rotation moves it on
    # A mask that named all of rotation would put its time back.
    update: &update
      paths: [rotation.*, "*"]
      # A ttl is kept as an expireTime, which has to go with it.
      together: [[ttl, expireTime]]
      omit: [expireTime]
    unordered: [replication.userManaged.replicas]
  RegionalSecret:
    evidence: judgment
    listsWhole: true
    replaceWarning: *lost
    echoed: [annotations]
    unread: *unread
    update: *update

collections:
  projects.secrets: {evidence: judgment, name: Secret, idPattern: '[-_a-zA-Z0-9]{1,255}'}
  projects.locations.secrets: {evidence: judgment, name: RegionalSecret, idPattern: '[-_a-zA-Z0-9]{1,255}'}

objects:
  SecretPayload: {evidence: judgment, secret: [data]}
  # Its encryption keys can change. The parts that cannot are under types.
  Secret: {evidence: judgment, not: {immutable: [replication]}}
  # Reads show it.
  Rotation: {evidence: judgment, not: {inputOnly: [rotationPeriod]}}

holdings:
  evidence: judgment model-labelled
  data: [RegionalSecret, Secret]
  none: [RegionalSecretVersion, SecretVersion]
