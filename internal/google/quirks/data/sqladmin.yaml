all:
  evidence: judgment
  limits: {within: instances}
types:
  Instance:
    evidence: judgment
    replace: [region, diskEncryptionConfiguration.kmsKeyName, settings.collation]
    replaceWarning: every database and user of the instance is deleted with it, and so are its backups unless settings.retainBackupsOnDelete is on; the new instance has another address
    # Only a promotion or switchover moves a replica.
    createOnly: [masterInstanceName, tags]
    sticky: [settings.collation, settings.dataDiskSizeGb, databaseVersion, maintenanceVersion, rootPassword]
    bound: [masterInstanceName]
    echoed: [settings.userLabels]
    stable: [connectionName, serviceAccountEmailAddress]
    unread: [rootPassword, replicaConfiguration.mysqlReplicaConfiguration, onPremisesConfiguration.password, onPremisesConfiguration.clientKey]
    unordered: [settings.databaseFlags, settings.ipConfiguration.authorizedNetworks, settings.ipConfiguration.pscConfig.allowedConsumerProjects]
    fields:
      - {path: name, pattern: '[a-z](?:[-a-z0-9]{0,96}[a-z0-9])?'}
      - {path: masterInstanceName, names: "projects/{project}/instances"}
      - {path: region, assumed: us-central1}
      - {path: databaseVersion, form: version, shrink: refuse, warning: "an upgrade takes the instance down for a while, and cannot be undone"}
      - {path: settings.tier, warning: the instance restarts}
      - {path: settings.dataDiskSizeGb, shrink: refuse, growsIf: settings.storageAutoResize}
      - {path: maintenanceVersion, form: version, grows: true}
      - path: settings.backupConfiguration.backupRetentionSettings.retainedBackups
        assumed: "7"
        keeps: the oldest automatic backups
      - {path: settings.activationPolicy, assumed: ALWAYS}
      - {path: settings.maintenanceWindow.day, min: 0, max: 7}
      - {path: settings.maintenanceWindow.hour, min: 0, max: 23}
      - {path: settings.availabilityType, assumed: ZONAL}
      - {path: settings.pricingPlan, assumed: PER_USE}
      - {path: settings.storageAutoResize, assumed: "true"}
      - {path: settings.connectorEnforcement, assumed: NOT_REQUIRED}
    # An upgrade must be the only change in its call.
    setters:
      - {method: patch, sets: [{path: databaseVersion, as: databaseVersion}]}
      - {method: patch, sets: [{path: maintenanceVersion, as: maintenanceVersion}]}
    wait: {path: state, until: [RUNNABLE, SUSPENDED, MAINTENANCE, ONLINE_MAINTENANCE, REPAIRING], failed: [FAILED]}
    also:
      # A patch passes over the password. It belongs to a user, whose name depends on the engine.
      - evidence: terraform google_sql_database_instance
        replace: [settings.dataDiskType]
        sticky: [settings.dataDiskType]
        setters:
          - method: users.update
            sets: [{path: rootPassword, as: password}]
            with:
              - {as: name, value: root, when: {databaseVersion: MYSQL.*}}
              - {as: host, value: "%", when: {databaseVersion: MYSQL.*}}
              - {as: name, value: postgres, when: {databaseVersion: POSTGRES.*}}
              - {as: name, value: sqlserver, when: {databaseVersion: SQLSERVER.*}}
  Database:
    evidence: judgment
    listsWhole: true
    replaceWarning: every table in the database is deleted with it
    caseless: [charset]
    also:
      - &stopped
        evidence: terraform google_sql_database
        parentStopped: {settings.activationPolicy: [NEVER], state: [STOPPED, SUSPENDED]}
  User:
    evidence: judgment
    qualifiers: [host]
    replace: [host, type]
    replaceWarning: the privileges granted to the user inside the database do not pass to the new one
    unread: [password]
    unordered: [databaseRoles]
    fields:
      - {path: type, assumed: BUILT_IN}
    also: [*stopped]

collections:
  users: {evidence: judgment, id: body}

objects:
  # A patch upgrades the version, whatever the description says.
  DatabaseInstance:
    evidence: judgment
    outputOnly: [connectionName, currentDiskSize, diskEncryptionStatus, ipAddresses, kind, outOfDiskReport, replicaNames,
      scheduledMaintenance, serverCaCert, state, suspensionReason]
    not: {immutable: [databaseVersion]}
    also: [{evidence: discovery, outputOnly: [serviceAccountEmailAddress]}]
  Database: {evidence: judgment, outputOnly: [kind]}
  User: {evidence: judgment, outputOnly: [kind]}
  Settings: {evidence: discovery, lock: [settingsVersion]}

holdings:
  evidence: judgment model-labelled
  data: [BackupRun, BlueGreenDeployment, Database, Instance]
  none: [SslCert, User]
