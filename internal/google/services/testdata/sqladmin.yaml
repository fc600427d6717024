instance:
  - declare:
      main sqladmin/v1:Instance:
        databaseVersion: POSTGRES_15
        region: us-central1
        rootPassword: secret:hunter2
        settings:
          tier: db-custom-1-3840
          dataDiskSizeGb: 20
          userLabels: {team: db, tier: gold}
          backupConfiguration: {enabled: true, startTime: "03:00"}
          databaseFlags: [{name: max_connections, value: "100"}, {name: log_connections, value: "on"}]
    calls: [instances.insert]
    holds: {main: {rootPassword: null, settings: {availabilityType: ZONAL}}}
  - set: {main.region: null, main.settings.databaseFlags: [{name: log_connections, value: "on"}, {name: max_connections, value: "100"}]}
    calls: []
  - set: {main.settings.tier: db-custom-2-7680, main.settings.userLabels.tier: null, main.settings.databaseFlags: null}
    plan: [update main settings.databaseFlags settings.tier settings.userLabels.tier]
    calls: [instances.patch]
    holds: {main: {settings: {tier: db-custom-2-7680, userLabels: {team: db, tier: null}, databaseFlags: null, backupConfiguration: {enabled: true}}}}
  - set: {main.databaseVersion: POSTGRES_16, main.settings.dataDiskSizeGb: 30}
    plan: [update main databaseVersion settings.dataDiskSizeGb]
    calls: [instances.patch, instances.patch]
    holds: {main: {databaseVersion: POSTGRES_16, settings: {dataDiskSizeGb: 30}}}
  - drift: {main: {settings.backupConfiguration.enabled: false}}
    plan: [update main settings.backupConfiguration.enabled]
    holds: {main: {settings: {backupConfiguration: {enabled: true, startTime: "03:00"}}}}
  - set: {main.settings.dataDiskSizeGb: 10}
    fails: settings.dataDiskSizeGb
    calls: []
  - set: {main.rootPassword: "secret:other"}
    plan: [update main rootPassword]
    calls: [users.update]
  - set: {main.tags: {123/env: prod}}
    fails: tags
    calls: []
  - set: {main.region: europe-west1}
    plan: [replace main region]
    warns: every database and user
    calls: [instances.insert, instances.delete]

databases and users:
  - declare:
      main sqladmin/v1:Instance: {databaseVersion: MYSQL_8_0, settings: {tier: db-f1-micro}}
      shop sqladmin/v1:Database: {instance: "${main.name}", name: shop, charset: utf8mb4}
      blog sqladmin/v1:Database: {instance: "${main.name}", name: blog}
      app sqladmin/v1:User: {instance: "${main.name}", name: app, host: "%", password: "secret:hunter2"}
      local sqladmin/v1:User: {instance: "${main.name}", name: app, host: localhost, password: "secret:hunter3"}
    holds: {users/app@localhost: {host: localhost, password: null}}
  - set: {shop.collation: utf8mb4_bin}
    plan: [update shop collation]
    calls: [databases.patch]
    holds: {shop: {charset: utf8mb4, collation: utf8mb4_bin}}
  - set: {app.password: "secret:other"}
    plan: [update app password]
    calls: [users.update]
  - drift: {shop: {collation: utf8mb4_general_ci}}
    plan: [update shop collation]
  - set: {app.host: 10.0.0.1}
    plan: [replace app host]
    warns: privileges
    holds: {users/app@10.0.0.1: {host: 10.0.0.1}, users/app@localhost: {host: localhost}}
  - set: {blog.name: news}
    plan: [replace blog name]
    warns: every table

# The replica names its primary as plain text, and still has to go first.
replica:
  - declare:
      main sqladmin/v1:Instance: {name: main, databaseVersion: POSTGRES_16, settings: {tier: db-f1-micro}}
  - declare:
      reader sqladmin/v1:Instance: {masterInstanceName: main, databaseVersion: POSTGRES_16, settings: {tier: db-f1-micro}}
  - set: {reader.masterInstanceName: null}
    fails: masterInstanceName
    calls: []
  - drop: [main, reader]
    calls: [instances.delete, instances.delete]
