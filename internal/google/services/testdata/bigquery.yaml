dataset:
  - declare:
      sales-data bigquery/v2:Dataset:
        location: EU
        friendlyName: Sales
        labels: {team: data, tier: gold}
        defaultTableExpirationMs: 3600000
        access: [{role: roles/bigquery.dataViewer, groupByEmail: Readers@example.com}, {role: OWNER, specialGroup: projectOwners}]
    calls: [datasets.insert]
    holds: {sales-data: {maxTimeTravelHours: 168, access: [{role: READER}, {role: OWNER}]}}
  - set: {sales-data.location: eu, sales-data.access: [{role: OWNER, specialGroup: projectOwners}, {role: READER, groupByEmail: readers@example.com}]}
    calls: []
  - set: {sales-data.labels.tier: null, sales-data.defaultTableExpirationMs: null, sales-data.description: what we sold}
    plan: [update sales-data defaultTableExpirationMs description labels.tier]
    calls: [datasets.patch]
    holds: {sales-data: {labels: {team: data, tier: null}, defaultTableExpirationMs: null, access: [{}, {}]}}
  - drift: {sales-data: {access: [{role: OWNER, specialGroup: allAuthenticatedUsers}]}}
    plan: [update sales-data access]
    holds: {sales-data: {access: [{specialGroup: projectOwners}, {role: READER}]}}
  - set: {sales-data.location: US}
    plan: [replace sales-data location]
    warns: starts empty
    calls: [datasets.insert, datasets.delete]

table and view:
  - declare:
      sales bigquery/v2:Dataset: {datasetReference: {datasetId: sales}}
      orders bigquery/v2:Table:
        datasetId: ${sales.datasetReference.datasetId}
        schema: {fields: [{name: id, type: INT64, mode: REQUIRED}, {name: at, type: timestamp}]}
        timePartitioning: {type: DAY, field: at}
      recent bigquery/v2:Table:
        datasetId: ${sales.datasetReference.datasetId}
        view: {query: SELECT 1, useLegacySql: false}
    calls: [datasets.insert, tables.insert, tables.insert]
    holds: {orders: {type: TABLE, schema: {fields: [{type: INTEGER}, {type: TIMESTAMP}]}}, recent: {type: VIEW}}
  - set: {"orders.schema.fields[0].type": INTEGER, "orders.schema.fields[1].type": TIMESTAMP}
    calls: []
  - set:
      orders.schema.fields: [{name: id, type: INTEGER, mode: REQUIRED}, {name: at, type: TIMESTAMP}, {name: paid, type: BOOL}]
      orders.timePartitioning.expirationMs: 86400000
    plan: [update orders schema.fields timePartitioning.expirationMs]
    calls: [tables.patch]
    holds: {orders: {schema: {fields: [{}, {}, {type: BOOLEAN}]}, timePartitioning: {type: DAY, field: at, expirationMs: 86400000}}}
  - set: {recent.view.query: SELECT 2}
    plan: [update recent view.query]
    holds: {recent: {view: {query: SELECT 2, useLegacySql: false}}}
  - drift: {recent: {view.query: SELECT 3}}
    plan: [update recent view.query]
    holds: {recent: {view: {query: SELECT 2}}}
  - set: {orders.timePartitioning.type: MONTH}
    plan: [replace orders timePartitioning.type]
    warns: every row
    calls: [tables.insert, tables.delete]
