version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - azurerm_dns_*_record
    - azurerm_private_dns_*_record
    - azurerm_key_vault_access_policy
    - azurerm_monitor_metric_alert
    - azurerm_network_security_group
    - azurerm_network_security_rule
    - azurerm_role_assignment
    - azurerm_role_definition
    - azurerm_route
    - azurerm_route_table
    - azurerm_subnet
    - azurerm_subnet_*_association
    - azurerm_virtual_network_peering
locators:
  subscription_id: [ARM_SUBSCRIPTION_ID]
secrets: [client_certificate, client_certificate_password, client_secret, oidc_request_token, oidc_token]
