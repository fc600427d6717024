types:
  Channel:
    evidence: terraform google_firebase_hosting_channel
    immutable: [ttl]
  GlobalChannel:
    evidence: terraform google_firebase_hosting_channel
    immutable: [ttl]
