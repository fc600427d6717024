all:
  createOnly: [tags] # no tag is worth a secret's versions
types:
  Secret:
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
    replaceWarning: *lost
    echoed: [annotations]
    unread: *unread
    update: *update
