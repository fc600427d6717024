bucket:
  - declare:
      assets storage/v1:Bucket:
        location: europe-west1
        labels: {team: web, tier: gold}
        versioning: {enabled: true}
        iamConfiguration: {uniformBucketLevelAccess: {enabled: true}, publicAccessPrevention: enforced}
        lifecycle: {rule: [{action: {type: Delete}, condition: {age: 0, isLive: false}}]}
        cors: [{origin: ["https://example.com"], method: [GET], maxAgeSeconds: 60}]
    calls: [buckets.insert]
    holds: {assets: {location: EUROPE-WEST1, storageClass: STANDARD, lifecycle: {rule: [{condition: {age: 0, isLive: false}}]}}}
  - set: {assets.location: EUROPE-WEST1, assets.storageClass: STANDARD}
    calls: []
  - set: {assets.storageClass: NEARLINE, assets.labels.tier: null, assets.versioning.enabled: false}
    plan: [update assets labels.tier storageClass versioning.enabled]
    calls: [buckets.patch]
    holds: {assets: {storageClass: NEARLINE, labels: {team: web, tier: null}, versioning: {enabled: false}}}
  - set: {assets.iamConfiguration.uniformBucketLevelAccess.enabled: false}
    plan: [update assets iamConfiguration.uniformBucketLevelAccess.enabled]
    holds: {assets: {iamConfiguration: {bucketPolicyOnly: {enabled: false}, publicAccessPrevention: enforced}}}
  - set: {assets.lifecycle: null, assets.cors: null, assets.storageClass: null, assets.softDeletePolicy.retentionDurationSeconds: 0}
    plan: [update assets cors lifecycle softDeletePolicy storageClass]
    holds: {assets: {lifecycle: null, cors: null, storageClass: STANDARD, softDeletePolicy: {retentionDurationSeconds: 0}}}
  - drift: {assets: {labels.team: other, labels.theirs: kept, iamConfiguration.publicAccessPrevention: inherited}}
    plan: [update assets iamConfiguration.publicAccessPrevention labels.team]
    holds: {assets: {labels: {team: web, theirs: kept}, iamConfiguration: {publicAccessPrevention: enforced}}}
  - set: {assets.location: us}
    plan: [replace assets location]
    warns: starts empty
    calls: [buckets.insert, buckets.delete]
    holds: {assets: {location: US}}
  - set: {assets.location: null}
    calls: []
  - set: {assets.iamConfiguration.uniformBucketLevelAccess.enabled: true, assets.versioning: null, assets.hierarchicalNamespace.enabled: true}
    plan: [replace assets hierarchicalNamespace]

dual-region bucket:
  - declare:
      pair storage/v1:Bucket: {name: demo-pair, location: US, customPlacementConfig: {dataLocations: [us-west1, us-east1]}}
    holds: {pair: {locationType: dual-region}}
  - set: {pair.customPlacementConfig.dataLocations: [US-EAST1, US-WEST1]}
    calls: []
  - set: {pair.customPlacementConfig.dataLocations: [US-CENTRAL1, US-WEST1]}
    plan: ["replace pair customPlacementConfig.dataLocations[0]"]
    calls: [buckets.delete, buckets.insert]
  - set: {pair.softDeletePolicy.retentionDurationSeconds: 60}
    fails: retentionDurationSeconds
  - set: {pair.name: Not_A_Bucket}
    fails: Not_A_Bucket
    calls: []

object whose name needs escaping:
  - declare:
      site storage/v1:Bucket: {}
      page storage/v1:BucketObject: {bucket: "${site.name}", name: "docs/100% new?.txt"}
    holds: {"o/docs%2F100% new?.txt": {selfLink: "*/o/docs%2F100%25%20new%3F.txt"}}
