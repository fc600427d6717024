all:
  limits: {within: clusters}
types:
  Cluster:
    unread: [displayName]
