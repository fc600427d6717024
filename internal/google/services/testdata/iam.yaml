service account:
  - declare:
      deployer iam/v1:ServiceAccount: {accountId: deployer, displayName: Deployer, description: ships things}
    calls: [serviceAccounts.create]
    holds: {deployer: {email: deployer@demo.iam.gserviceaccount.com}}
  - set: {deployer.displayName: Shipper, deployer.description: null}
    plan: [update deployer description displayName]
    calls: [serviceAccounts.patch]
    holds: {deployer: {displayName: Shipper, description: null}}
  - set: {deployer.disabled: true}
    plan: [update deployer disabled]
    calls: [serviceAccounts.disable]
    holds: {deployer: {disabled: true}}
  - drift: {deployer: {disabled: false, displayName: Other}}
    plan: [update deployer disabled displayName]
    calls: [serviceAccounts.patch, serviceAccounts.disable]
  - set: {deployer.disabled: null}
    plan: [update deployer disabled]
    calls: [serviceAccounts.enable]
  - set: {deployer.accountId: shipper, deployer.disabled: true}
    plan: [replace deployer accountId]
    warns: keys stop working
    calls: [serviceAccounts.create, serviceAccounts.disable, serviceAccounts.delete]
    holds: {deployer: {disabled: true}}

custom roles:
  - declare:
      log-reader iam/v1:Role: {title: Log reader, stage: ALPHA, includedPermissions: [logging.logs.list, logging.buckets.get]}
      auditor iam/v1:OrganizationRole: {organizationId: "123", roleId: custom.Auditor, includedPermissions: [iam.roles.get]}
    calls: [roles.create, roles.create]
    holds: {log-reader: {name: "*", stage: null, includedPermissions: [logging.buckets.get, logging.logs.list]}}
  - set: {log-reader.includedPermissions: [logging.buckets.get, logging.logs.list], log-reader.stage: null}
    calls: []
  - set: {log-reader.includedPermissions: [logging.views.get], log-reader.stage: GA}
    plan: [update log-reader includedPermissions stage]
    calls: [roles.patch]
    holds: {log-reader: {stage: GA, title: Log reader, includedPermissions: [logging.views.get]}}
  - set: {log-reader.stage: ALPHA}
    plan: [update log-reader stage]
    holds: {log-reader: {stage: null}}
  - drift: {auditor: {includedPermissions: [iam.roles.delete, iam.roles.get]}}
    plan: [update auditor includedPermissions]
    holds: {auditor: {includedPermissions: [iam.roles.get]}}
  - set: {auditor.roleId: no-dashes}
    fails: no-dashes
    calls: []
  - set: {auditor.roleId: custom.Inspector}
    plan: [replace auditor roleId]
    warns: stop granting
