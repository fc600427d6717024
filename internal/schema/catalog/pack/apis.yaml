# The catalog takes each Cloud API that Google still lists or has revised since
# this date. A key below is an API's name, or its name and version.
revisedSince: "20250101"

# Taken whatever the rule says, because existing stacks use them.
include:
  - accesscontextmanager/v1beta
  - bigqueryreservation/v1beta1
  - cloudsearch/v1
  - dataproc/v1beta2
  - eventarc/v1beta1
  - gkehub/v1alpha2
  - integrations/v1alpha
  - sourcerepo/v1
  # Its document has no date.
  - securesourcemanager/v1

# These accept Cloud credentials but manage no infrastructure.
exclude: [addressvalidation, admin, airquality, areainsights, fcm, fcmdata, health, ideahub, libraryagent,
  places, playgrouping, pollen, prod_tt_sasportal, solar]
