alert and check:
  - declare:
      mail monitoring/v3:NotificationChannel: {type: email, labels: {email_address: ops@example.com}}
      slow monitoring/v3:AlertPolicy:
        displayName: slow
        combiner: OR
        notificationChannels: ["${mail.name}"]
        conditions: [{displayName: latency, conditionThreshold: {filter: f, comparison: COMPARISON_GT, thresholdValue: 1, duration: 60s}}]
      home monitoring/v3:UptimeCheckConfig:
        displayName: home
        timeout: 10s
        httpCheck: {useSsl: true}
        monitoredResource: {type: uptime_url, labels: {host: example.com}}
  - set: {slow.enabled: true, home.period: 60s, home.httpCheck.requestMethod: GET}
    calls: []
  - set: {slow.enabled: false, "slow.conditions[0].conditionThreshold.thresholdValue": 2}
    plan: ["update slow conditions[0].conditionThreshold.thresholdValue enabled"]
    holds: {slow: {enabled: false, conditions: [{conditionThreshold: {thresholdValue: 2}}]}}
  - set: {home.monitoredResource.labels.host: example.org}
    plan: [replace home monitoredResource.labels.host]
    warns: another id
  - set: {mail.type: sms, mail.labels: {number: "+15555550100"}}
    fails: type
    calls: []
