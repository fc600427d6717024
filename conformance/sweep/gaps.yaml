# The types that fail the sweep. The test fails unless this list is exact.
- cause: The reply to the create wraps the resource, and the provider finds no name in it.
  stage: create
  types:
    - contentwarehouse/v1:Document
- cause: Its request and its read are raw HTTP bodies, which hold no name.
  stage: create
  types:
    - aiplatform/v1:InteractionsHttp
- cause: Its create takes the resource as query parameters, which the emulator does not turn into fields.
  stage: create
  types:
    - aiplatform/v1beta1:ExampleStore
- cause: The emulator wants the read's required fields of a create whose request has no room for them.
  stage: create
  types:
    - managedkafka/v1:ContextVersion
    - managedkafka/v1:Version
- cause: Its id is a number in the body, the priority, and no way of giving an id fits that.
  stage: create
  types:
    - appengine/v1:IngressRule
    - appengine/v1beta:IngressRule
- cause: Its id is only in a link that starts with a slash, which the provider does not read.
  stage: create
  types:
    - apigee/v1:Datastore
- cause: The provider only drops it from state. A real delete needs every key version destroyed and deleted first.
  stage: delete
  types:
    - cloudkms/v1:CryptoKey
    - cloudkms/v1:KeyRing
