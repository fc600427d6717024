errors: reasons
keepZeros: true
pageSize: 500
operationKind: sql#operation
operationTypes: {insert: CREATE, patch: UPDATE, update: UPDATE, delete: DELETE}
targetByName: true
oneAtATime: instances
kinds:
  instances:
    pattern: '[a-z](?:[-a-z0-9]{0,96}[a-z0-9])?'
    notFound: {reason: instanceDoesNotExist, message: The Cloud SQL instance does not exist.}
    required: [settings.tier]
    defaults:
      region: us-central1
      instanceType: CLOUD_SQL_INSTANCE
      settings.activationPolicy: ALWAYS
      settings.availabilityType: ZONAL
      settings.dataDiskSizeGb: 10
      settings.dataDiskType: PD_SSD
      settings.pricingPlan: PER_USE
      settings.connectorEnforcement: NOT_REQUIRED
      settings.deletionProtectionEnabled: false
      settings.storageAutoResize: true
      settings.backupConfiguration.enabled: false
      settings.backupConfiguration.backupRetentionSettings: {retainedBackups: 7, retentionUnit: COUNT}
      settings.ipConfiguration.ipv4Enabled: true
      settings.ipConfiguration.sslMode: ALLOW_UNENCRYPTED_AND_ENCRYPTED
      backendType: SECOND_GEN
    computed:
      kind: sql#instance
      project: '{project}'
      state: RUNNABLE
      connectionName: '{project}:{.region}:{id}'
      settings.settingsVersion: '{revision}'
    inputOnly: [rootPassword]
    cases:
      - when: {settings.ipConfiguration.ipv4Enabled: 'true'}
        computed: {ipAddresses: [&public {type: PRIMARY, ipAddress: '203.0.113.{octet}'}]}
      - when: {settings.ipConfiguration.privateNetwork: .+}
        computed: {ipAddresses: [&private {type: PRIVATE, ipAddress: '10.255.0.{octet}'}]}
      - when: {settings.ipConfiguration.ipv4Enabled: 'true', settings.ipConfiguration.privateNetwork: .+}
        computed: {ipAddresses: [*public, *private]}
    immutable: [region, diskEncryptionConfiguration.kmsKeyName, settings.collation]
    references:
      masterInstanceName: {to: instances, short: '{collection}', keep: true}
    grows: [settings.dataDiskSizeGb]
    rises: [databaseVersion]
    spawns: # the engine's administrator
      - {when: {databaseVersion: MYSQL.*}, name: '{name}/users/root@%', free: true, body: {name: root, host: '%'}}
      - {when: {databaseVersion: POSTGRES.*}, name: '{name}/users/postgres', free: true, body: {name: postgres}}
      - {when: {databaseVersion: SQLSERVER.*}, name: '{name}/users/sqlserver', free: true, body: {name: sqlserver}}
    updateCases:
      - {changed: [databaseVersion, maintenanceVersion], when: {body.settings: ''}, refuse: An upgrade cannot be made together with other changes.}
    protection: [settings.deletionProtectionEnabled]
  databases:
    defaults: {charset: UTF8}
    computed: {kind: sql#database, project: '{project}', instance: '{parent|last}'}
  users:
    computed: {kind: sql#user, project: '{project}', instance: '{parent|last}'}
    inputOnly: [password]
    qualifier: host
    immutable: [host, type]
