all: {evidence: terraform google_bigquery_table_iam, policyVersion: 1}
types:
  Dataset:
    evidence: judgment
    replace: [location, linkedDatasetSource, externalDatasetReference]
    replaceWarning: the new dataset starts empty; the old one cannot be deleted while it holds tables, unless deleteContents is on, which deletes them all
    echoed: [friendlyName]
    stable: [creationTime]
    unordered: [access]
    fields:
      - {path: datasetReference.datasetId, pattern: '\w+'}
      - {path: location, assumed: US}
      - {path: maxTimeTravelHours, assumed: "168", min: 48, max: 168}
      - path: access[*].role
        synonyms: [[OWNER, roles/bigquery.dataOwner], [WRITER, roles/bigquery.dataEditor], [READER, roles/bigquery.dataViewer]]
    caseless: [location, "access[*].userByEmail", "access[*].groupByEmail"]
  Table:
    evidence: judgment
    replace:
      - timePartitioning.type
      - timePartitioning.field
      - rangePartitioning.field
      - materializedView.query
      - materializedView.allowNonIncrementalDefinition
      - biglakeConfiguration
    replaceWarning: every row of the table is deleted with it
    echoed: [friendlyName, view.query]
    stable: [creationTime, location, type]
    # A patch takes these structures whole: a view without useLegacySql turns to legacy SQL.
    update:
      with: [view.query, view.useLegacySql, timePartitioning.type, timePartitioning.field, materializedView.query]
    caseless:
      - schema.fields[*].type
      - schema.fields[*].mode
      - schema.fields[*].fields[*].type
      - schema.fields[*].fields[*].mode
    fields:
      - {path: "schema.fields[*].type", synonyms: &types [[INTEGER, INT64], [FLOAT, FLOAT64], [BOOLEAN, BOOL], [RECORD, STRUCT]]}
      - {path: "schema.fields[*].fields[*].type", synonyms: *types}
      - {path: "schema.fields[*].fields[*].fields[*].type", synonyms: *types}
      - {path: timePartitioning.expirationMs, keeps: the partitions that are older than the new expiration}
      - {path: "schema.fields[*].mode", assumed: NULLABLE}
      - {path: "schema.fields[*].fields[*].mode", assumed: NULLABLE}

collections:
  rowAccessPolicies: {evidence: judgment, id: body, idArg: rowAccessPolicyReference.policyId}

holdings:
  evidence: judgment model-labelled
  data: [Dataset, Table]
  none: [DatasetAuthorizedView,
    Job, Routine, RowAccessPolicy]
  except:
    Table: [{path: view}, {path: materializedView}, {path: externalDataConfiguration}]
