package googlenative

import (
	"errors"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/value"
)

const fullScope = "https://www.googleapis.com/auth/cloud-platform"

// Settings implements dialect.Dialect.
func (d *Dialect) Settings(settings value.Object) (value.Object, error) {
	own := value.Object{}
	var problems []error
	for _, key := range dialect.WithoutPlugin(settings).Keys() {
		switch v := settings[key]; key {
		case "appendUserAgent", "partnerName", "disablePartnerName":
		case "scopes":
			if scopes := listIn(v); len(scopes) > 0 && !v.HasUnknown() && !scopes[fullScope] {
				problems = append(problems, unsupported(key, "add that scope or remove the setting, and limit access by IAM roles",
					"Purlin always asks for the scope %s, which is not among them", fullScope))
			}
		case "impersonateServiceAccountDelegates":
			if len(listIn(v)) > 0 || v.HasUnknown() {
				problems = append(problems, unsupported(key, "let the caller impersonate the account directly, or give an accessToken",
					"Purlin does not impersonate through delegates"))
			}
		default:
			if !v.IsZero() {
				own[key] = v
			}
		}
	}
	return own, errors.Join(problems...)
}

// listIn returns the strings of a list, which config and some SDKs send as JSON text.
func listIn(v value.Value) map[string]bool {
	if text := strings.TrimSpace(v.Text()); text != "" {
		v, _ = value.ParseJSON([]byte(text))
		if v.Kind() != value.KindList {
			v = value.List(value.String(text))
		}
	}
	set := map[string]bool{}
	for _, item := range v.Items() {
		set[item.Text()] = true
	}
	return set
}
