version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - postgresql_default_privileges
    - postgresql_function
    - postgresql_grant
    - postgresql_grant_role
    - postgresql_role
    - postgresql_security_label
    - postgresql_user_mapping
locators:
  host: [PGHOST]
  port: [PGPORT]
importIds: # model-labelled from the forms of import that the provider takes
  postgresql_database: "{name}"
  postgresql_role: "{name}"
  postgresql_schema: "{database}.{name}"
