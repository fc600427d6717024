package engine

import (
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

type slowTypes struct{ provider.Provider }

func (slowTypes) Timeout(token string) time.Duration {
	return map[string]time.Duration{"cloud:v1:Slow": 3 * time.Hour}[token]
}

func TestTheProgramsTimeoutWinsOverTheTypes(t *testing.T) {
	for _, tc := range []struct {
		token       string
		given, want time.Duration
	}{
		{"cloud:v1:Slow", 0, 3 * time.Hour},
		{"cloud:v1:Slow", time.Minute, time.Minute},
		{"cloud:v1:Quick", 0, DefaultTimeout},
	} {
		subject := &state.Record{URN: urn.New("dev", "shop", "", tc.token, "x"), Timeout: tc.given}
		if got := timeoutOf(slowTypes{}, subject); got != tc.want {
			t.Errorf("%s with %s: got %s, want %s", tc.token, tc.given, got, tc.want)
		}
	}
}
