# A recorded client opens a firewall to every address by naming no source, which Purlin refuses to do.
# A replay must send what that client sent.
types:
  Firewall: {not: {everything: [{path: sourceRanges}]}}
