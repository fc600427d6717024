package google_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
)

// No scrubber helps here: the provider alone must keep these out of the log.
func TestDebugLogWithholdsSecrets(t *testing.T) {
	for name, tc := range map[string]struct {
		token, inputs string
		shown         bool
	}{
		"no secret":           {"compute/v1:Network", `{"name":"n"}`, true},
		"secret input":        {"compute/v1:Network", `{"name":"n","description":{"$secret":"x"}}`, false},
		"nested secret field": {"compute/v1:Disk", `{"name":"n"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := scripted(t, func(c call) reply {
				if strings.HasSuffix(c.path, ":generateAccessToken") {
					return ok(`{"accessToken":"token-acting","expireTime":"2999-01-01T00:00:00Z"}`)
				}
				return ok(`{"name":"n","description":"in the reply"}`)
			})
			var log strings.Builder
			w.options.Log = &httplog.Log{Print: func(entry string) {
				log.WriteString(entry + "\n")
			}, Scrub: func(text string) string { return text }}
			w.options.Endpoint, w.options.Transport, w.options.FindCredentials = "", inProcess{w}, noDefaultCredentials
			w.Provider = must(google.New(w.options)(w.t.Context(),
				provider.Config{Settings: tree(`{"accessToken":"token-given","impersonateServiceAccount":"sa@x"}`)}))(t)
			r := w.declare(tc.token, "n")
			must(w.Read(t.Context(), provider.Stored{URN: r.urn, Object: must(r.check(tc.inputs))(t).Object}))(t)
			text := log.String()
			if !strings.Contains(text, ":generateAccessToken: 200") || strings.Contains(text, "token-") ||
				strings.Contains(text, "in the reply") != tc.shown {
				t.Errorf("want the token call without its token, and the reply shown: %v; got\n%s", tc.shown, text)
			}
		})
	}
}
