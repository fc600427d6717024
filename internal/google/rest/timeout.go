package rest

import (
	"time"

	"github.com/purlin-iac/purlin/internal/schema"
)

// Timeout returns the limit that the rules give a type's writes, or zero.
func (h Host) Timeout(token string) time.Duration {
	parsed, _ := schema.ParseToken(token)
	api, version := parsed.API()
	rules, err := h.cloud.quirks.For(api, version, parsed.Name)
	if err != nil {
		return 0 // the write itself reports it
	}
	return rules.Timeout
}
