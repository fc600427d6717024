function:
  - declare:
      fn cloudfunctions/v2:Function:
        buildConfig: {runtime: go125, entryPoint: Handle, source: {storageSource: {bucket: code, object: one.zip}}}
        serviceConfig: {environmentVariables: {MODE: test}}
        eventTrigger: {eventType: google.cloud.pubsub.topic.v1.messagePublished, pubsubTopic: projects/demo/topics/in}
  - set: {fn.serviceConfig.timeoutSeconds: 60, fn.serviceConfig.ingressSettings: ALLOW_ALL, fn.eventTrigger.triggerRegion: us-central1}
    calls: []
  - drift: {fn: {buildConfig.source.storageSource.bucket: gcf-v2-sources}}
    calls: []
  - set: {fn.buildConfig.source.storageSource.object: two.zip, fn.serviceConfig.environmentVariables.MODE: live}
    plan: [update fn buildConfig.source.storageSource.object serviceConfig.environmentVariables.MODE]
    calls: [functions.patch]
    holds: {fn: {buildConfig: {source: {storageSource: {bucket: code, object: two.zip}}}}}
  - set: {fn.eventTrigger.pubsubTopic: projects/demo/topics/other}
    plan: [update fn eventTrigger.pubsubTopic]
  - set: {fn.environment: GEN_1}
    plan: [replace fn environment]
    warns: are lost
