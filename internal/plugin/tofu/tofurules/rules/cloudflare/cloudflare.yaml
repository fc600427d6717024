version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - cloudflare_access_rule
    - cloudflare_account_member
    - cloudflare_dns_record
    - cloudflare_filter
    - cloudflare_firewall_rule
    - cloudflare_page_rule
    - cloudflare_record
    - cloudflare_ruleset
    - cloudflare_workers_cron_trigger
    - cloudflare_workers_route
    - cloudflare_zero_trust_access_policy
    - cloudflare_zone_setting
    - cloudflare_zone_settings_override
secrets: [api_key, api_token, api_user_service_key]
