types:
  Channel:
    - evidence: terraform google_firebase_hosting_channel
      exclusive: [[expireTime, ttl]]
  GlobalChannel:
    - evidence: terraform google_firebase_hosting_channel
      exclusive: [[expireTime, ttl]]
