all:
  evidence: judgment
  limits: {within: clusters}
types:
  Cluster:
    evidence: judgment
    unread: [displayName]

holdings:
  evidence: judgment model-labelled
  data: [Backup, Cluster, Instance]
  none: [Endpoint, User]
  except:
    Instance: [{path: instanceType, is: READ_POOL}]
