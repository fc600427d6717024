types:
  Channel:
    evidence: terraform google_firebase_hosting_channel
    exclusive: [[expireTime, ttl]]
    immutable: [ttl]
  GlobalChannel:
    evidence: terraform google_firebase_hosting_channel
    exclusive: [[expireTime, ttl]]
    immutable: [ttl]
